import { DAY } from '../../pcp/time.ts';

/** From `start` up to, but not including, `end`. In UTC. */
export interface Period {
  start: number;
  end: number;
}

export interface NamedDate {
  /** As the query has it. */
  words: string;
  /** Several where the year is not given. */
  periods: Period[];
}

type Unit = 'day' | 'week' | 'month' | 'year';
type Parts = Partial<Record<string, string>>;

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );
const NUMBERS = ['a', 'two', 'three', 'four', 'five', 'six'];
const YEARS_BACK = 20;

const MONTH = `(?<month>${MONTHS.flatMap((name) => [name, name.slice(0, 3)]).join('|')})`;
const DAY_OF_MONTH = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const THEN_YEAR = `(?:, ?| of | )${YEAR}`;
const UNIT = '(?<unit>day|week|month|year)';

/** The most exact come first. "May" and "march" are dates only beside a number or after "in". */
const FORMS = [
  String.raw`${YEAR}-(?<month>[01]\d)(?:-(?<day>[0-3]\d))?`,
  `${DAY_OF_MONTH} (?:of )?${MONTH}(?:${THEN_YEAR})?`,
  `${MONTH} ${DAY_OF_MONTH}(?:${THEN_YEAR})?`,
  `${MONTH}${THEN_YEAR}`,
  `(?<which>last) ${MONTH}`,
  `(?<=(?:in|of|during|since|until|before|after|early|late) )${MONTH}(?!['’])`,
  YEAR,
  '(?<which>today|yesterday)',
  `(?<!the )(?<which>this|last) ${UNIT}`,
  String.raw`(?<count>\d{1,3}|${NUMBERS.join('|')}) ${UNIT}s? ago`,
].map((form) => new RegExp(String.raw`\b${form}\b`, 'i'));

/** "Before 3 May" has no start, but "the Friday before 3 May" is near that day. */
const BOUND = /(?<!(?:day|week|weekend|month)s? )\b(?:(before|until)|after|since) $/i;

/** The first date of the most exact form in a query, in English or as in 2026-03-01. */
export function dateIn(query: string, now: number): NamedDate | undefined {
  for (const form of FORMS) {
    const match = form.exec(query);
    if (match?.groups) {
      const periods = periodsOf(match.groups, now);
      const bound = BOUND.exec(query.slice(0, match.index));
      const open = bound?.[1] ? { start: -Infinity } : { end: Infinity };
      const opened = periods.slice(0, 1).map((period) => ({ ...period, ...open }));
      return { words: match[0], periods: bound ? opened : periods };
    }
  }
  return undefined;
}

/** Latest first. */
function periodsOf({ year, month, day, which = '', unit = 'day', count }: Parts, now: number) {
  if (!year && !month) {
    const back = count ? numberOf(count) : Number(/last|yesterday/i.test(which));
    return [unitsBack(unit.toLowerCase() as Unit, back, now)];
  }
  const periodIn = (number: number) =>
    calendarPeriod(number, month ? monthOf(month) : undefined, day ? Number(day) : undefined);
  if (year) {
    return [periodIn(Number(year))];
  }
  const thisYear = new Date(now).getUTCFullYear();
  const recent = Array.from({ length: YEARS_BACK }, (_, back) => periodIn(thisYear - back));
  return which
    ? recent.filter(({ end }) => end <= now).slice(0, 1)
    : recent.filter(({ start }) => start <= now);
}

function calendarPeriod(year: number, month?: number, day?: number): Period {
  const start = Date.UTC(year, month ?? 0, day ?? 1);
  if (day !== undefined) {
    return { start, end: start + DAY };
  }
  return { start, end: month === undefined ? Date.UTC(year + 1) : Date.UTC(year, month + 1) };
}

/** Weeks start on Monday. */
function unitsBack(unit: Unit, count: number, now: number): Period {
  const today = new Date(now);
  const [year, month, day] = [today.getUTCFullYear(), today.getUTCMonth(), today.getUTCDate()];
  switch (unit) {
    case 'day':
      return calendarPeriod(year, month, day - count);
    case 'week': {
      const start = Date.UTC(year, month, day - ((today.getUTCDay() + 6) % 7) - 7 * count);
      return { start, end: start + 7 * DAY };
    }
    case 'month':
      return calendarPeriod(year, month - count);
    case 'year':
      return calendarPeriod(year - count);
  }
}

function monthOf(text: string): number {
  const named = MONTHS.findIndex((name) => name.startsWith(text.toLowerCase()));
  return named >= 0 ? named : Number(text) - 1;
}

function numberOf(text: string): number {
  return NUMBERS.indexOf(text.toLowerCase()) + 1 || Number(text);
}
