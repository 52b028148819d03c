import type { Context } from '../../store/host/contexts.ts';

const CUSTODY_WORDING = {
  host: "The host's master key opens this context.",
  converting: 'The conversion is not finished. Run: holdall keys convert',
  user: "Only its members' secrets and their assistants' tokens open this context.",
};

export function describeCustody(keys: { custody: Context['custody']; locked: boolean }): string {
  return (keys.locked ? 'Locked against assistants. ' : '') + CUSTODY_WORDING[keys.custody];
}
