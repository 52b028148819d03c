import { dateOrTimeSchema, toUtc, utcSchema } from '../../pcp/time.ts';
import { Unreadable } from './unreadable.ts';

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );

/** As seconds this is the year 5138, and as milliseconds 1973. */
const FIRST_MILLISECONDS = 1e11;
/** A smaller number is more likely a year or a spreadsheet's day than a time before 1973. */
const FIRST_SECONDS = 1e8;

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const CLOCK =
  /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(z|utc|gmt)? ?(?:([+-]\d\d):?(\d\d)?)?$/;

/**
 * An instant in UTC, from any spelling that has one meaning (PCP §8.7.3 item 8). A time without an
 * offset is in UTC. An empty value gives nothing; an ambiguous or unknown one throws, naming `key`.
 */
export function utcFrom(value: unknown, key: string): string | undefined {
  const time = dateOrTimeFrom(value, key);
  if (time === undefined || time.endsWith('Z')) {
    return time;
  }
  return checked(utcAt(Date.parse(time)), key);
}

/** As `utcFrom`, but a date stays a date and a time keeps its offset, as `valid_from` needs. */
export function dateOrTimeFrom(value: unknown, key: string): string | undefined {
  const text = typeof value === 'object' && value !== null ? '?' : String(value ?? '');
  const words = text.slice(0, 100).toLowerCase().replace(/\s+/g, ' ').trim().replace(WEEKDAY, '');
  if (words === '') {
    return undefined;
  }
  const number = /^\d+(\.\d+)?$/.test(words) ? Number(words) : 0;
  if (number >= FIRST_SECONDS) {
    return checked(utcAt(Math.round(number < FIRST_MILLISECONDS ? number * 1000 : number)), key);
  }
  const clock = CLOCK.exec(words);
  const day = dayFrom(words.slice(0, clock?.index), key);
  return checked(clock ? `${day}T${timeOfDay(clock)}` : day, key);
}

function utcAt(time: number): string {
  return Number.isNaN(new Date(time).getTime()) ? '' : toUtc(time).replace('.000Z', 'Z');
}

function checked(time: string, key: string): string {
  if (!(time.endsWith('Z') ? utcSchema : dateOrTimeSchema).safeParse(time).success) {
    throw new Unreadable(`has no known date in "${key}". Write it as 2026-03-01`);
  }
  return time;
}

function timeOfDay(clock: RegExpExecArray): string {
  const [, hour, minute, second = '00', fraction, half, , offset, offsetMinutes = '00'] = clock;
  const hours = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  const decimals = fraction ? `.${fraction.slice(0, 9)}` : '';
  const zone = offset ? `${offset}:${offsetMinutes}` : 'Z';
  return `${twoDigits(hours)}:${minute}:${second}${decimals}${zone}`;
}

/** As YYYY-MM-DD, which need not be on the calendar. Empty for an unknown spelling. */
function dayFrom(text: string, key: string): string {
  const parts = /^(\d{4})(\d\d)(\d\d)$/.exec(text)?.slice(1) ?? text.split(/[ ,./-]+/);
  const [first = '', second = '', third = ''] = parts.map((part) =>
    part.replace(/(?<=\d)(st|nd|rd|th)$/, ''),
  );
  if (parts.length !== 3) {
    return '';
  }
  if (/^\d{4}$/.test(first)) {
    return dayOf(first, second, third);
  }
  if (!/^\d{4}$/.test(third)) {
    return '';
  }
  if (/^[a-z]/.test(first) || Number(second) > 12) {
    return dayOf(third, first, second);
  }
  if (Number(first) <= 12 && Number(second) <= 12 && Number(first) !== Number(second)) {
    throw new Unreadable(
      `has ${text} in "${key}", which could be day or month first. Write it as year-month-day`,
    );
  }
  return dayOf(third, second, first);
}

function dayOf(year: string, month: string, day: string): string {
  const named = month.length >= 3 ? MONTHS.findIndex((name) => name.startsWith(month)) + 1 : 0;
  return `${year}-${twoDigits(named || Number(month))}-${twoDigits(Number(day))}`;
}

function twoDigits(number: number): string {
  return String(number).padStart(2, '0');
}
