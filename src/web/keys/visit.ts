import type { Handler } from 'hono';
import type { Caller } from '../../access/caller.ts';
import { recordUnlock } from '../../custody/unlock.ts';
import type { Host } from '../../host/host.ts';
import type { Opener } from '../../keys/opener.ts';
import { PcpError } from '../../pcp/errors.ts';
import { readForm } from '../form.ts';
import { ownPath, PageError } from '../page-routes.tsx';
import { browserSecret, callerIn, SIGN_IN_LIFETIME, signedInAs } from '../session.ts';
import { askToSignIn } from '../sign-in-routes.tsx';
import type { SiteContext, SiteEnv } from '../site.ts';

/** A member who is signed in, at a page about their keys. */
export interface Visit {
  host: Host;
  c: SiteContext;
  caller: Caller;
  form: URLSearchParams;
  /** Where to go on to afterwards. */
  next: string;
}

export function asMember(host: Host, act: (visit: Visit) => Promise<Response>): Handler<SiteEnv> {
  return async (c) => {
    const form = c.req.method === 'POST' ? await readForm(c) : new URLSearchParams();
    const context = await host.store.host.contexts.byHandle(c.req.param('handle') ?? '');
    const caller = context && (await callerIn(host, c, context));
    if (caller) {
      return act({ host, c, caller, form, next: form.get('next') ?? c.req.query('next') ?? '/' });
    }
    if (context && !(await signedInAs(host, c, context))) {
      return askToSignIn(host, c, 'Then you can unlock.', ownPath(c), context);
    }
    throw new PageError(404, 'Nothing is here', 'You are in no context at this address.');
  };
}

/** Seals a copy of the keys to this browser's cookie. Undefined if `opener` opens nothing. */
export async function unlockBrowser(
  { host, c, caller }: Visit,
  opener: Opener,
): Promise<Caller | undefined> {
  const context = await host.store.host.contexts.byId(caller.context.id);
  const unlocked = context && (await host.gate.unlock({ ...caller, context }, opener));
  if (unlocked) {
    const browser = { cookie: browserSecret(c), expires_at: host.clock() + SIGN_IN_LIFETIME };
    await host.runner.run(unlocked, recordUnlock, { public_key: opener.publicKey, browser });
  }
  return unlocked;
}

/** Words a refusal for the page, and throws anything else. */
export function problemOf(error: unknown): string {
  if (!(error instanceof PcpError)) {
    throw error;
  }
  return `${error.message.charAt(0).toUpperCase()}${error.message.slice(1)}.`;
}
