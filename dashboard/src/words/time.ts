const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });

export function day(time: string): string {
  // A date alone is the same day everywhere.
  const timeZone = time.length === 10 ? 'UTC' : undefined;
  return new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium', timeZone });
}

export function moment(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

export function ago(time: string): string {
  const passed = Date.now() - Date.parse(time);
  if (passed < -HOUR || passed >= 7 * DAY) {
    return day(time);
  }
  if (passed < MINUTE) {
    return 'just now';
  }
  if (passed < HOUR) {
    return relative.format(-Math.floor(passed / MINUTE), 'minute');
  }
  return passed < DAY
    ? relative.format(-Math.floor(passed / HOUR), 'hour')
    : relative.format(-Math.round(passed / DAY), 'day');
}

/** The local midnight that began the last `days` days, today among them, as the API takes it. */
export function startOfLast(days: number): string {
  const start = new Date();
  start.setHours(0, 0, 0, 0);
  start.setDate(start.getDate() - days + 1);
  return start.toISOString();
}
