import type { Settings } from '../../host/settings.ts';
import type { ClientProgress } from '../../people/client-progress.ts';
import { BOT_RULES_ADVICE } from './server-checks.ts';

export const STEP_NAMES: Record<ClientProgress['step'], string> = {
  registered: 'registered, not approved',
  approved: 'approved',
  token_issued: 'token issued, never used',
  first_call: 'first call made',
};

const BLOCKED_BY_PROXY =
  'If this stays, a proxy passes its sign-in and blocks its calls, which have another user agent. ' +
  `${BOT_RULES_ADVICE} Hosted assistants also need a public IPv4 address.`;

/** Why a client may have stopped where it did. None of these is certain to be a fault. */
export function adviceForClient(
  { kind, step }: ClientProgress,
  { publicUrl }: Settings,
): string | undefined {
  if (step === 'first_call') {
    return undefined;
  }
  if (kind === 'stdio') {
    return 'It has called no tool yet. Restart it, and ask it to search its memory.';
  }
  if (kind === 'token') {
    return 'No tool was called with this token yet. Send it as "Authorization: Bearer TOKEN".';
  }
  if (step === 'registered') {
    return 'Nobody pressed Allow. Connect again from the assistant, and finish the page that opens.';
  }
  if (step === 'approved') {
    return 'It never fetched its token: the browser did not get back to it, or it cannot reach /oauth/token. Connect again.';
  }
  const noCall = 'Sign-in worked, but no tool call has arrived. Ask it to search its memory.';
  return publicUrl ? `${noCall} ${BLOCKED_BY_PROXY}` : noCall;
}
