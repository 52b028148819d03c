import { z } from 'zod';

/** Milliseconds since the Unix epoch. Passed in, so that tests can move it. */
export type Clock = () => number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const DATE = String.raw`\d{4}-\d{2}-\d{2}`;
const TIME = String.raw`T\d{2}:\d{2}:\d{2}(\.\d{1,9})?`;
const UTC = new RegExp(`^${DATE}${TIME}Z$`);
const DATE_OR_TIME = new RegExp(String.raw`^${DATE}(${TIME}(Z|[+-]\d{2}:\d{2}))?$`);

/** `Date.parse` alone would roll 30 February over into March. */
function isOnCalendar(text: string): boolean {
  const day = text.slice(0, 10);
  return !Number.isNaN(Date.parse(text)) && new Date(day).toISOString().startsWith(day);
}

export const utcSchema = z
  .string()
  .refine(
    (text) => UTC.test(text) && isOnCalendar(text),
    'must be a UTC time such as 2026-03-01T09:30:00Z',
  );

export const dateOrTimeSchema = z
  .string()
  .refine(
    (text) => DATE_OR_TIME.test(text) && isOnCalendar(text),
    'must be a date such as 2026-03-01, or a time such as 2026-03-01T09:30:00+01:00',
  );

export function toUtc(time: number): string {
  return new Date(time).toISOString();
}

export function toUtcIfSet(time: number | null | undefined): string | undefined {
  return typeof time === 'number' ? toUtc(time) : undefined;
}

/** The first instant that a date or time covers. A date alone is a day in UTC. */
export function startOf(dateOrTime: string): number {
  return Date.parse(dateOrTime);
}

/** The last instant that a date or time covers, so that "until 1 March" includes that day. */
export function endOf(dateOrTime: string): number {
  return Date.parse(dateOrTime) + (dateOrTime.includes('T') ? 0 : DAY - 1);
}
