import { createHash, randomBytes } from 'node:crypto';
import type { Hono } from 'hono';
import { z } from 'zod';
import type { Caller } from '../../access/caller.ts';
import { addPasskeySlot } from '../../custody/secrets.ts';
import { openerOfTyped, recordUnlock, WrongSecret } from '../../custody/unlock.ts';
import type { Host } from '../../host/host.ts';
import { Opener } from '../../keys/opener.ts';
import { formTokenOf } from '../form.ts';
import { throttle } from '../limits.ts';
import { goOn, ownPath, pageRoutes, render } from '../page-routes.tsx';
import { canUsePasskeys } from '../passkey-ceremonies.ts';
import type { SiteContext, SiteEnv } from '../site.ts';
import { AddPasskeyPage, UnlockPage } from './pages.tsx';
import { passkeyPath, unlockPath } from './paths.ts';
import { asMember, problemOf, unlockBrowser, type Visit } from './visit.ts';

const UNLOCK = unlockPath(':handle');
const ADD_PASSKEY = passkeyPath(':handle');

const NO_SECRET = 'that passkey cannot hold keys: it or this browser lacks the PRF extension';

/** Signing in says who a person is. Only these pages give their browser the keys. */
export function unlockRoutes(host: Host): Hono<SiteEnv> {
  const limitGuesses = throttle(host, 'unlock guesses', 10, 120);
  const routes = pageRoutes(host, [`${UNLOCK}/*`, `${ADD_PASSKEY}/*`]);
  const on = (method: string, path: string, act: (visit: Visit) => Promise<Response>) =>
    routes.on(method, path, asMember(host, act));

  on('GET', UNLOCK, async ({ c, caller, next }) =>
    caller.keys.lockedBecause ? askToUnlock(host, c, caller, next) : goOn(c, next),
  );
  on('POST', UNLOCK, async (visit) => {
    const { caller, form } = visit;
    await limitGuesses(`${caller.context.id} ${caller.principal}`);
    return unlockWith(visit, () => openerOfTyped(host, caller, form.get('secret') ?? ''));
  });
  on('POST', `${UNLOCK}/passkey/options`, secretRequest);
  on('POST', `${UNLOCK}/passkey`, (visit) =>
    unlockWith(visit, async () => Opener.of(visit.caller.context.id, readAnswer(visit).secret)),
  );

  on('GET', ADD_PASSKEY, offerPasskey);
  on('POST', `${ADD_PASSKEY}/options`, secretRequest);
  on('POST', ADD_PASSKEY, async (visit) => {
    try {
      const { id: credential_id, secret } = readAnswer(visit);
      await host.runner.run(visit.caller, addPasskeySlot, { credential_id, secret });
      return goOn(visit.c, visit.next);
    } catch (error) {
      return offerPasskey(visit, problemOf(error));
    }
  });
  return routes;
}

/** Stands in for a page that needs the keys, and leads back to that page. */
export async function askToUnlock(
  host: Host,
  c: SiteContext,
  { context, principal }: Caller,
  next = ownPath(c),
  problem?: string,
): Promise<Response> {
  const slots = host.store.host.keySlots(context.id, host.clock());
  const hasPasskey = (await slots.find({ principal, kind: 'passkey' })).length > 0;
  const page = (
    <UnlockPage
      handle={context.handle}
      next={next}
      formToken={formTokenOf(c)}
      offersPasskey={hasPasskey && canUsePasskeys(c)}
      problem={problem}
    />
  );
  return render(c, page, problem ? 400 : 200);
}

async function unlockWith(visit: Visit, findOpener: () => Promise<Opener>): Promise<Response> {
  const { host, c, caller, next } = visit;
  try {
    if (!(await unlockBrowser(visit, await findOpener()))) {
      const refusal = new WrongSecret('that passkey does not unlock this context');
      await host.runner.refuse(caller, recordUnlock, refusal);
      throw refusal;
    }
    return goOn(c, next);
  } catch (error) {
    return askToUnlock(host, c, caller, next, problemOf(error));
  }
}

async function offerPasskey({ host, c, caller, next }: Visit, problem?: string): Promise<Response> {
  if (caller.keys.lockedBecause) {
    return askToUnlock(host, c, caller);
  }
  const props = { handle: caller.context.handle, next, formToken: formTokenOf(c), problem };
  return render(c, <AddPasskeyPage {...props} />, problem ? 400 : 200);
}

/** No signature is checked: the person is signed in, and only the right secret opens anything. */
async function secretRequest({ c, caller }: Visit): Promise<Response> {
  return c.json({
    challenge: randomBytes(32).toString('base64url'),
    userVerification: 'required',
    // Another input for each context, so that one context's secret says nothing of another's.
    secretFor: createHash('sha256').update(`holdall ${caller.context.id}`).digest('base64url'),
  });
}

const answerSchema = z.object({ id: z.string(), secret: z.string() });

function readAnswer({ form }: Visit): z.infer<typeof answerSchema> {
  try {
    return answerSchema.parse(JSON.parse(form.get('credential') ?? ''));
  } catch {
    throw new WrongSecret(NO_SECRET);
  }
}
