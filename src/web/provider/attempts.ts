import { createHmac } from 'node:crypto';
import type { Host } from '../../host/host.ts';
import { type SealingKey, seal, toSealingKey, unseal } from '../../keys/cipher.ts';
import { newSecret } from '../../keys/random.ts';
import type { Challenge } from '../../oauth/provider/relying-party.ts';
import { MINUTE } from '../../pcp/time.ts';
import type { Provider } from '../../store/host/providers.ts';

const ATTEMPT_LIFETIME = 15 * MINUTE;
const IDENTITY = 'provider attempt';

/** What to do once the provider has answered. */
export interface Errand {
  next: string;
  /** The key of an invitation to accept. */
  invitation?: string;
}

/**
 * All of an attempt's secrets derive from the browser's cookie and the state. So no other browser
 * can finish it, and the database holds nothing that could.
 */
function secretsOf(
  cookie: string,
  state: string,
): { hash: string; key: SealingKey; challenge: Challenge } {
  const derive = (use: string) => createHmac('sha256', cookie).update(`${use} ${state}`).digest();
  const text = (use: string) => derive(use).toString('base64url');
  return {
    hash: text('row'),
    key: toSealingKey(0, derive('key')),
    challenge: { state, nonce: text('nonce'), verifier: text('verifier') },
  };
}

export async function beginAttempt(
  host: Host,
  provider: Provider,
  cookie: string,
  errand: Errand,
): Promise<Challenge> {
  const { hash, key, challenge } = secretsOf(cookie, newSecret('state'));
  const sealed = seal(key, IDENTITY, Buffer.from(JSON.stringify(errand)));
  const now = host.clock();
  await host.store.writeHost(async ({ providers }) => {
    await providers.removeExpired(now);
    await providers.addAttempt(provider, hash, sealed, now + ATTEMPT_LIFETIME);
  });
  return challenge;
}

/** Once only, and only in the browser that began it. */
export async function spendAttempt(
  host: Host,
  provider: Provider,
  cookie: string,
  state: string,
): Promise<{ challenge: Challenge; errand: Errand } | undefined> {
  const { hash, key, challenge } = secretsOf(cookie, state);
  const sealed = await host.store.writeHost(({ providers }) =>
    providers.spendAttempt(provider, hash, host.clock()),
  );
  return sealed && { challenge, errand: JSON.parse(unseal(key, IDENTITY, sealed).toString()) };
}
