import { finishRotation } from '../../custody/rotate.ts';
import { say } from '../output.ts';
import type { Session } from '../session.ts';

export async function sealAnew({ run }: Session): Promise<void> {
  say('Sealing everything under new keys. If this is cut off, run: holdall keys rotate');
  const { resealed, damaged, notes } = await run(finishRotation);
  say(`Sealed ${resealed} rows anew, and destroyed the old keys.`);
  for (const note of damaged > 0 ? [`${damaged} rows were damaged already.`, ...notes] : notes) {
    say(note);
  }
}
