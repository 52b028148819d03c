import { listKeys } from '../../custody/slots.ts';
import { commandFor } from '../advice.ts';
import { describeCustody } from '../keys/wording.ts';
import { canUnlock, type Session } from '../session.ts';
import { type Finding, noted, passed } from './finding.ts';

export const NOT_UNLOCKED = noted(
  'write and search',
  'not tried',
  'They need the keys. Run this in a terminal, or set HOLDALL_PASSPHRASE.',
);

export async function checkKeys(session: Session): Promise<Finding> {
  if (canUnlock(session.context)) {
    // Only the keys themselves tell of an unfinished rotation.
    await session.caller();
  }
  const keys = await session.run(listKeys);
  const detail = describeCustody(keys);
  if (keys.locked) {
    return noted(
      'keys',
      detail,
      `To let assistants read again, run: ${commandFor(session, 'keys unlock')}`,
    );
  }
  return keys.rotation_unfinished || keys.custody === 'converting'
    ? noted(
        'keys',
        detail,
        `The old keys still open some rows. Run: ${commandFor(session, 'keys rotate')}`,
      )
    : passed('keys', detail);
}
