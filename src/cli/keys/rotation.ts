import { finishRotation } from '../../custody/rotate.ts';
import { commandFor } from '../advice.ts';
import { say } from '../output.ts';
import type { Session } from '../session.ts';

export async function sealAnew(session: Session): Promise<void> {
  say(
    `Sealing everything under new keys. If this is cut off, run: ${commandFor(session, 'keys rotate')}`,
  );
  const { resealed, damaged, notes } = await session.run(finishRotation);
  say(`Sealed ${resealed} rows anew, and destroyed the old keys.`);
  for (const note of damaged > 0 ? [`${damaged} rows were damaged already.`, ...notes] : notes) {
    say(note);
  }
}
