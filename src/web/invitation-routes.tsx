import type { Hono } from 'hono';
import { hasUserKeys } from '../access/custody.ts';
import type { Host } from '../host/host.ts';
import { hashSecret } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { acceptOwnContext } from '../people/context-invitations.ts';
import { acceptInvitation, INVITATION_PATH, keySetupPath } from '../people/invitations.ts';
import type { Account } from '../store/host/accounts.ts';
import { formTokenOf, readForm } from './form.ts';
import { addressOf, throttle } from './limits.ts';
import { PageError, pageRoutes, render } from './page-routes.tsx';
import { JoinPage, type Membership } from './pages/join.tsx';
import { PASSWORDS_DIFFER } from './pages/new-password.tsx';
import { signedInAccount, startSession } from './session.ts';
import { askToSignIn } from './sign-in-routes.tsx';
import type { SiteContext, SiteEnv } from './site.ts';

interface Invitation {
  path: string;
  /** Absent where the link gives a personal context. */
  membership?: Membership;
  /** Where to go once it is accepted. */
  next?: string;
  accept(invitee: object): Promise<Account>;
}

/** Where invitation links lead. Opening one spends nothing. */
export function invitationRoutes(host: Host): Hono<SiteEnv> {
  const limitAddress = throttle(host, 'invitations', 30);
  const routes = pageRoutes(host, [INVITATION_PATH]);

  routes.get(INVITATION_PATH, async (c) => {
    const invitation = await openLink(host, c);
    const account = await signedInAccount(host, c);
    if (!account && c.req.query('sign_in') !== undefined) {
      return askToSignIn(host, c, 'Sign in to accept the invitation.', invitation.path);
    }
    return ask(c, invitation, { account });
  });

  routes.post(INVITATION_PATH, async (c) => {
    const form = await readForm(c);
    await limitAddress(addressOf(c));
    const invitation = await openLink(host, c);
    const account = await signedInAccount(host, c);
    const name = form.get('name') ?? '';
    const password = form.get('password') ?? '';
    if (!account && (form.get('repeat') ?? '') !== password) {
      return ask(c, invitation, { name, problem: PASSWORDS_DIFFER });
    }
    try {
      const joined = await invitation.accept(account ? { account } : { name, password });
      if (!account) {
        await startSession(host, c, joined);
      }
      return c.redirect(invitation.next ?? '/', 303);
    } catch (error) {
      return ask(c, invitation, { account, name, problem: problemOf(error) });
    }
  });

  return routes;
}

function ask(
  c: SiteContext,
  { path, membership }: Invitation,
  state: { account?: Account; name?: string; problem?: string },
): Promise<Response> {
  const props = { ...state, path, membership, formToken: formTokenOf(c) };
  return render(c, <JoinPage {...props} />, state.problem ? 400 : 200);
}

/** Throws what the person cannot put right on the form. */
function problemOf(error: unknown): string {
  const code = error instanceof PcpError && error.code;
  if (code === 'invalid_input') {
    return `Check the ${(error as PcpError).message}.`;
  }
  if (code === 'conflict') {
    return 'This account is a member already. The invitation is for somebody else.';
  }
  throw code === 'not_found' ? deadLink() : error;
}

async function openLink(host: Host, c: SiteContext): Promise<Invitation> {
  const { enrolmentLinks, contexts } = host.store.host;
  const key = c.req.query('key') ?? '';
  const path = `${INVITATION_PATH}?key=${encodeURIComponent(key)}`;
  if (await enrolmentLinks.isForNewContext(hashSecret(key), host.clock())) {
    return { path, accept: (invitee) => acceptOwnContext(host, { ...invitee, key }) };
  }

  const link = await enrolmentLinks.find(hashSecret(key), host.clock());
  const context = link && (await contexts.byId(link.contextId));
  const caller = context && (await host.gate.byPrincipal(context, link.principal));
  if (!caller || context.kind === 'personal') {
    throw deadLink();
  }
  const { handle, kind } = context;
  const providerKey = (await host.store.host.providers.of(context.id)) && key;
  const controller = await contexts.controllerName(context);
  return {
    path,
    next: hasUserKeys(context) ? keySetupPath(handle, key) : undefined,
    membership: { handle, kind, controller, principal: link.principal, providerKey },
    accept: (invitee) => host.runner.run(caller, acceptInvitation, { ...invitee, key }),
  };
}

export function deadLink(): PageError {
  return new PageError(
    404,
    'This invitation no longer works',
    'It was used, has expired or was not copied whole. If you accepted it, sign in on the home ' +
      'page. If not, ask for a new one.',
  );
}
