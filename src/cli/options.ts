import { InvalidArgumentError, Option } from 'commander';
import { splitScopes } from '../pcp/scopes.ts';
import { DAY, dateOrTimeSchema, endOf, HOUR, MINUTE, toUtc } from '../pcp/time.ts';
import { TOOLSET_NAMES } from '../pcp/toolsets.ts';

const UNITS: Record<string, number> = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY, y: 365 * DAY };

export interface JsonOption {
  json?: boolean;
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function scopesOption(description: string, flag = '--scopes'): Option {
  return new Option(`${flag} <scopes>`, description).argParser((text) =>
    splitScopes(text.replaceAll(',', ' ')),
  );
}

export function bucketOption(description: string): Option {
  return new Option('--bucket <name>', description);
}

export function asOfOption(): Option {
  const description = 'as things stood then: a time, or the end of a day in UTC';
  return new Option('--as-of <time>', description).argParser((text) => {
    if (!dateOrTimeSchema.safeParse(text).success) {
      throw new InvalidArgumentError('Give 2026-03-01, or 2026-03-01T09:30:00+01:00.');
    }
    return toUtc(endOf(text));
  });
}

export function toolsOption(): Option {
  return new Option('--tools <set>', 'the set of tools that it is offered').choices(TOOLSET_NAMES);
}

export function wholeNumber(
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most) {
      throw new InvalidArgumentError(`Give a whole number, ${range}.`);
    }
    return Number(text);
  };
}

/** In milliseconds. */
export function duration(text: string): number {
  const [, count, unit = ''] = /^([1-9]\d{0,5})([a-z])$/.exec(text) ?? [];
  const length = Number(count) * (UNITS[unit] ?? Number.NaN);
  if (!(length <= 100 * 365 * DAY)) {
    throw new InvalidArgumentError(
      'Give minutes, hours, days, weeks or years: 15m, 12h, 30d, 2w, 1y.',
    );
  }
  return length;
}

export function commaList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}
