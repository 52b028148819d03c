import type { Hono } from 'hono';
import { type Caller, isController } from '../../access/caller.ts';
import { hasUserKeys } from '../../access/custody.ts';
import { convertToUserCustody } from '../../custody/convert.ts';
import { finishRotation } from '../../custody/rotate.ts';
import { setSecrets } from '../../custody/secrets.ts';
import type { Host } from '../../host/host.ts';
import { Opener } from '../../keys/opener.ts';
import { newRecoveryKey, readRecoveryKey } from '../../keys/recovery-key.ts';
import { keySetupPath } from '../../people/invitations.ts';
import { formTokenOf } from '../form.ts';
import { throttle } from '../limits.ts';
import { goOn, ownPath, PageError, pageRoutes, render } from '../page-routes.tsx';
import type { SiteEnv } from '../site.ts';
import { SetupPage, type SetupPurpose } from './pages.tsx';
import { askToUnlock } from './unlock-routes.tsx';
import { asMember, problemOf, unlockBrowser, type Visit } from './visit.ts';

const SETUP = keySetupPath(':handle');

interface Setup extends Visit {
  purpose: SetupPurpose;
}

/** Where a person chooses a passphrase and saves a recovery key, for the first time or again. */
export function setupRoutes(host: Host): Hono<SiteEnv> {
  const limitPerson = throttle(host, 'key setup', 20);
  const routes = pageRoutes(host, [SETUP]);
  routes.on(
    ['GET', 'POST'],
    SETUP,
    asMember(host, async (visit) => {
      const setup = await admit(visit);
      const { c, caller } = setup;
      await limitPerson(`${caller.context.id} ${caller.principal}`);
      if (caller.keys.lockedBecause) {
        return askToUnlock(host, c, caller);
      }
      return c.req.method === 'POST' ? save(setup) : ask(setup, newRecoveryKey());
    }),
  );
  return routes;
}

async function admit(visit: Visit): Promise<Setup> {
  const { host, c, caller } = visit;
  if (!hasUserKeys(caller.context)) {
    if (!isController(caller)) {
      throw new PageError(403, 'The host holds these keys', 'Only the controller can change that.');
    }
    return { ...visit, purpose: 'convert' };
  }
  const invitation = c.req.query('key');
  if (invitation === undefined) {
    return { ...visit, purpose: 'change' };
  }
  const invited = await host.gate.unlock(caller, invitation, 'invitation');
  if (!invited) {
    const advice = 'It was used, has expired or is for somebody else. Ask for a new one.';
    throw new PageError(404, 'This link no longer works', advice);
  }
  return { ...visit, caller: invited, purpose: 'join' };
}

function ask({ c, caller, purpose, next }: Setup, recoveryKey: string, problem?: string) {
  const props = {
    purpose,
    next,
    recoveryKey,
    problem,
    path: ownPath(c),
    formToken: formTokenOf(c),
  };
  return render(c, <SetupPage {...props} handle={caller.context.handle} />, problem ? 400 : 200);
}

async function save(setup: Setup): Promise<Response> {
  const { host, c, caller, form, purpose, next } = setup;
  const secrets = {
    passphrase: form.get('passphrase'),
    recovery_key: form.get('recovery_key') ?? '',
  };
  const askAgain = (problem: string) => ask(setup, secrets.recovery_key, problem);
  if (form.get('repeat') !== secrets.passphrase) {
    return askAgain('The two passphrases differ. Type them again.');
  }
  if (!form.has('saved')) {
    return askAgain('Save the recovery key first, and tick the box.');
  }
  try {
    await (purpose === 'convert'
      ? host.runner.run(caller, convertToUserCustody, secrets)
      : host.runner.run(caller, setSecrets, secrets));
  } catch (error) {
    return askAgain(problemOf(error));
  }

  const opener = Opener.of(caller.context.id, readRecoveryKey(secrets.recovery_key) ?? '');
  const unlocked = await unlockBrowser(setup, opener);
  if (unlocked && purpose === 'convert') {
    await finishConversion(setup, unlocked);
  }
  return goOn(c, next);
}

async function finishConversion({ host, c }: Setup, caller: Caller): Promise<void> {
  await host.runner.run(caller, finishRotation, {}, { signal: c.req.raw.signal }).catch(() => {
    const advice =
      'Your passphrase works, and nothing is lost. Finish it on the page of your keys.';
    throw new PageError(503, 'The conversion is not finished', advice);
  });
}
