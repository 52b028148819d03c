import { nameKey } from '../pcp/links.ts';
import { UsageError } from './failure.ts';

/** PCP's schema takes any text, so a slip is caught only where a person types it. */
export function checkTimeZone(zone: string): void {
  try {
    new Intl.DateTimeFormat('en', { timeZone: zone });
  } catch {
    const meant = Intl.supportedValuesOf('timeZone').find((known) =>
      nameKey(known).endsWith(`/${nameKey(zone)}`),
    );
    const advice = meant ? `Did you mean ${meant}?` : 'Give one such as Europe/Lisbon or UTC.';
    throw new UsageError(`timezone: that is not the name of a time zone. ${advice}`);
  }
}
