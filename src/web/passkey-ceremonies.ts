import { isIP } from 'node:net';
import type { AuthenticationResponseJSON, RegistrationResponseJSON } from '@simplewebauthn/server';
import { z } from 'zod';
import type { Host } from '../host/host.ts';
import { hashSecret } from '../keys/random.ts';
import { MINUTE } from '../pcp/time.ts';
import { credentialIdSchema, type PasskeySummary } from '../people/passkeys.ts';
import type { NewPasskey } from '../store/context/account-credentials.ts';
import type { Account } from '../store/host/accounts.ts';
import { browserSecret } from './session.ts';
import type { SiteContext } from './site.ts';

const CHALLENGE_LIFETIME = 5 * MINUTE;

/** Ed25519, ES256 and RS256, which between them cover today's authenticators. */
const ALGORITHMS = [-8, -7, -257];

type Purpose = 'add' | 'sign-in';

/** Only what we read ourselves. The library checks the rest. */
const answerSchema = z.looseObject({
  id: credentialIdSchema,
  response: z.looseObject({ clientDataJSON: z.base64url() }),
});

/** Loaded on first use, which keeps its certificate parsers out of the server's start. */
const library = () => import('@simplewebauthn/server');

/** A passkey belongs to a host name, and WebAuthn takes no IP address for one. */
export function canUsePasskeys(c: SiteContext): boolean {
  const name = hostNameOf(c);
  return !name.startsWith('[') && !isIP(name);
}

function hostNameOf(c: SiteContext): string {
  return new URL(c.var.origin).hostname;
}

export async function registrationOptions(
  host: Host,
  c: SiteContext,
  account: Account,
  existing: readonly PasskeySummary[],
): Promise<object> {
  const options = await (await library()).generateRegistrationOptions({
    rpName: 'Holdall',
    rpID: hostNameOf(c),
    userID: new TextEncoder().encode(account.id),
    userName: account.name,
    userDisplayName: account.name,
    timeout: CHALLENGE_LIFETIME,
    supportedAlgorithmIDs: ALGORITHMS,
    excludeCredentials: existing.map(({ credential_id }) => ({ id: credential_id })),
    authenticatorSelection: { residentKey: 'required', userVerification: 'required' },
    // A security key can derive secrets only if that was asked for when the passkey was made.
    extensions: { prf: {} },
  });
  await keepChallenge(host, c, 'add', options.challenge);
  return options;
}

export async function verifyRegistration(
  host: Host,
  c: SiteContext,
  posted: string,
): Promise<Omit<NewPasskey, 'name'> | undefined> {
  const answer = await openAnswer<RegistrationResponseJSON>(host, c, 'add', posted);
  if (!answer) {
    return undefined;
  }
  const result = await (await library())
    .verifyRegistrationResponse({ ...answer, supportedAlgorithmIDs: ALGORITHMS })
    .catch(() => undefined);
  if (!result?.verified) {
    return undefined;
  }
  const { id, publicKey, counter } = result.registrationInfo.credential;
  return {
    host_name: answer.expectedRPID,
    credential_id: id,
    public_key: Buffer.from(publicKey).toString('base64url'),
    counter,
  };
}

/** Lists no credentials, so it tells a stranger nothing about the accounts here. */
export async function signInOptions(host: Host, c: SiteContext): Promise<object> {
  const options = await (await library()).generateAuthenticationOptions({
    rpID: hostNameOf(c),
    timeout: CHALLENGE_LIFETIME,
    userVerification: 'required',
  });
  await keepChallenge(host, c, 'sign-in', options.challenge);
  return options;
}

export async function verifySignIn(
  host: Host,
  c: SiteContext,
  posted: string,
): Promise<{ account: Account; passkeyId: string } | undefined> {
  const answer = await openAnswer<AuthenticationResponseJSON>(host, c, 'sign-in', posted);
  const passkey =
    answer && (await host.store.host.passkeys.byCredential(answer.response.id, hostNameOf(c)));
  if (!answer || !passkey) {
    return undefined;
  }
  const { account, counter } = passkey;
  if (answer.response.response.userHandle !== Buffer.from(account.id).toString('base64url')) {
    return undefined;
  }
  const publicKey = new Uint8Array(Buffer.from(passkey.publicKey, 'base64url'));
  const credential = { id: answer.response.id, publicKey, counter };
  const result = await (await library())
    .verifyAuthenticationResponse({ ...answer, credential })
    .catch(() => undefined);
  const isAccepted =
    result?.verified &&
    (await host.store.writeHost(({ passkeys }) =>
      passkeys.markUsed(passkey, result.authenticationInfo.newCounter, host.clock()),
    ));
  return isAccepted ? { account, passkeyId: passkey.id } : undefined;
}

/** A challenge is good for one purpose, in the browser that asked for it. */
function hashChallenge(c: SiteContext, purpose: Purpose, challenge: string): string {
  return hashSecret(`${purpose} ${browserSecret(c)} ${challenge}`);
}

function keepChallenge(host: Host, c: SiteContext, purpose: Purpose, challenge: string) {
  const hash = hashChallenge(c, purpose, challenge);
  const now = host.clock();
  return host.store.writeHost(({ passkeys }) =>
    passkeys.addChallenge(hash, now, now + CHALLENGE_LIFETIME),
  );
}

/** Spends the challenge that a posted answer names, and gives what the library must verify. */
async function openAnswer<Answer>(host: Host, c: SiteContext, purpose: Purpose, posted: string) {
  const parsed = parseAnswer(posted);
  if (!parsed) {
    return undefined;
  }
  const hash = hashChallenge(c, purpose, parsed.challenge);
  if (
    !(await host.store.writeHost(({ passkeys }) => passkeys.spendChallenge(hash, host.clock())))
  ) {
    return undefined;
  }
  return {
    response: parsed.answer as Answer,
    expectedChallenge: parsed.challenge,
    expectedOrigin: c.var.origin,
    expectedRPID: hostNameOf(c),
    requireUserVerification: true,
  };
}

function parseAnswer(posted: string): { answer: unknown; challenge: string } | undefined {
  try {
    const answer = answerSchema.parse(JSON.parse(posted));
    const clientData = Buffer.from(answer.response.clientDataJSON, 'base64url').toString();
    return { answer, challenge: z.string().parse(JSON.parse(clientData).challenge) };
  } catch {
    return undefined;
  }
}
