import type { Hono } from 'hono';
import { hasUserKeys } from '../../access/custody.ts';
import type { Host } from '../../host/host.ts';
import { hashSecret } from '../../keys/random.ts';
import {
  authorizationUrl,
  type Challenge,
  subjectOfAnswer,
} from '../../oauth/provider/relying-party.ts';
import { endpointAt } from '../../pcp/discovery.ts';
import { PcpError } from '../../pcp/errors.ts';
import { keySetupPath } from '../../people/invitations.ts';
import { subjectSchema } from '../../people/provider/links.ts';
import { callbackPath, startPath } from '../../people/provider/settings.ts';
import { openSignIn, unsealClientSecret } from '../../people/provider/sign-in.ts';
import type { Context } from '../../store/host/contexts.ts';
import type { Provider } from '../../store/host/providers.ts';
import { readForm } from '../form.ts';
import { addressOf, throttle } from '../limits.ts';
import { goOn, ownPath, PageError, pageRoutes, render } from '../page-routes.tsx';
import {
  browserSecret,
  renewBrowserSecret,
  SIGN_IN_LIFETIME,
  signOut,
  signOutBeforeVisiting,
} from '../session.ts';
import type { SiteContext, SiteEnv } from '../site.ts';
import { beginAttempt, spendAttempt } from './attempts.ts';
import { acceptThroughProvider } from './invitation.ts';
import { JoinedPage, LeavingPage } from './pages.tsx';

const START = startPath(':handle');
const CALLBACK = callbackPath(':handle');

interface Target {
  context: Context;
  provider: Provider;
}

/** Sign-in with an organization's OpenID Connect provider, to that organization's context. */
export function providerRoutes(host: Host): Hono<SiteEnv> {
  // A whole office may share one address.
  const limitAddress = throttle(host, 'provider sign-ins', 120);
  const routes = pageRoutes(host, [START, CALLBACK]);

  routes.post(START, async (c) => {
    const form = await readForm(c);
    await limitAddress(addressOf(c));
    const { context, provider } = await findTarget(host, c);
    const errand = {
      next: form.get('next') ?? '/',
      invitation: form.get('invitation') ?? undefined,
    };
    const challenge = await beginAttempt(host, provider, browserSecret(c) ?? '', errand);
    const redirectUri = c.var.origin + callbackPath(context.handle);
    const url = await authorizationUrl(provider, redirectUri, challenge);
    await signOutBeforeVisiting(host, c, url);
    // A redirect would be held to the `form-action` of the page that has the password field.
    c.header('Refresh', `0; url=${url.href}`);
    return render(c, <LeavingPage url={url} />);
  });

  routes.get(CALLBACK, async (c) => {
    const target = await findTarget(host, c);
    const cookie = browserSecret(c);
    const state = c.req.query('state') ?? '';
    const attempt = cookie && (await spendAttempt(host, target.provider, cookie, state));
    if (!attempt) {
      throw outOfDate();
    }
    const subject = await readSubject(host, c, target, attempt.challenge);
    const { next, invitation } = attempt.errand;
    if (invitation !== undefined) {
      await acceptThroughProvider(host, target.provider, invitation, subject);
      if (hasUserKeys(target.context)) {
        await signInMember(host, c, target, subject);
        return goOn(c, keySetupPath(target.context.handle, invitation));
      }
      const { mcp } = endpointAt(c.var.origin, `/c/${target.context.handle}`);
      return render(c, <JoinedPage mcpUrl={mcp} handle={target.context.handle} />);
    }
    await signInMember(host, c, target, subject);
    return goOn(c, next);
  });

  return routes;
}

function outOfDate(): PageError {
  const advice = 'It was used, took too long, or began in another browser. Start it again.';
  return new PageError(400, 'This sign-in is out of date', advice);
}

async function findTarget(host: Host, c: SiteContext): Promise<Target> {
  const context = await host.store.host.contexts.byHandle(c.req.param('handle') ?? '');
  const provider = context && (await host.store.host.providers.of(context.id));
  if (!context || !provider) {
    throw outOfDate();
  }
  return { context, provider };
}

async function readSubject(
  host: Host,
  c: SiteContext,
  { context, provider }: Target,
  challenge: Challenge,
): Promise<string> {
  const service = await host.gate.asSignInService(context);
  const secret = await host.runner.run(service, unsealClientSecret, { provider_id: provider.id });
  try {
    const callback = new URL(c.var.origin + ownPath(c));
    return subjectSchema.parse(await subjectOfAnswer(provider, secret, callback, challenge));
  } catch (error) {
    // Only its code: the library's errors carry the provider's whole answer, tokens included.
    const { error: answered, code } = error as { error?: unknown; code?: unknown };
    const reason = /^\w{1,60}$/.exec(String(answered ?? code ?? ''))?.[0] ?? 'unreachable';
    host.log.warn({ context: context.id, reason }, 'a sign-in through a provider failed');
    const advice = 'Nothing was shared. Try again, or ask your administrator.';
    throw new PageError(400, 'Your organization did not sign you in', advice, reason);
  }
}

async function signInMember(
  host: Host,
  c: SiteContext,
  { context, provider }: Target,
  subject: string,
): Promise<void> {
  const caller = await host.gate.bySubject(context, provider, subject, 'web');
  if (!caller) {
    const refusal = new PcpError('forbidden', 'the subject is no active member');
    await host.runner.refuse(await host.gate.asSignInService(context), openSignIn, refusal);
    const advice = 'Ask your administrator for an invitation, or to link you by this subject:';
    throw new PageError(403, 'You are not a member here', advice, subject);
  }
  await signOut(host, c);
  await host.runner.run(caller, openSignIn, {
    provider_id: provider.id,
    subject,
    hash: hashSecret(renewBrowserSecret(c)),
    expires_at: host.clock() + SIGN_IN_LIFETIME,
  });
}
