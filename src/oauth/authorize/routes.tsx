import type { Hono } from 'hono';
import type { Caller } from '../../access/caller.ts';
import type { Host } from '../../host/host.ts';
import { endpointAt } from '../../pcp/discovery.ts';
import {
  approveClient,
  approveUpdate,
  type Offer,
  offerScopes,
  withoutStrandedQualifiers,
} from '../../people/consent.ts';
import type { GrantTerms } from '../../store/context/grants.ts';
import type { Account } from '../../store/host/accounts.ts';
import { formTokenOf, readForm } from '../../web/form.ts';
import { allowFormsToLeave } from '../../web/headers.ts';
import { askToUnlock } from '../../web/keys/unlock-routes.tsx';
import { addressOf, throttle } from '../../web/limits.ts';
import { ownPath, PageError, pageRoutes, render } from '../../web/page-routes.tsx';
import { callerIn, signedInAs } from '../../web/session.ts';
import { askToSignIn } from '../../web/sign-in-routes.tsx';
import type { SiteContext, SiteEnv } from '../../web/site.ts';
import type { ClientDirectory } from '../clients/directory.ts';
import { OAuthError } from '../errors.ts';
import { PATHS } from '../metadata.ts';
import { Parameters } from '../parameters.ts';
import { answer, answerFaultyRequest, explain } from './answer.ts';
import { ConsentPage, NoAccessPage } from './consent-page.tsx';
import { ChooseContextPage } from './context-page.tsx';
import { CONNECTION, likelyStepUp, type Proposal, propose, readTerms } from './proposal.ts';
import { type AuthorizationRequest, readCallback, readRequest } from './request.ts';

/** A sound request, before a person who may decide on it. */
interface Consent {
  request: AuthorizationRequest;
  account: Account;
  caller: Caller;
  offer: Offer;
}

/** The authorization endpoint. GET asks; only the person's own POST can produce a code. */
export function authorizeRoutes(host: Host, clients: ClientDirectory): Hono<SiteEnv> {
  const limitClient = throttle(host, 'consent by client', 60);
  const limitAccount = throttle(host, 'consent by account', 60);

  /** The checks of both methods, in order. A response means that one of them did not pass. */
  async function prepare(c: SiteContext): Promise<Consent | Response> {
    const parameters = new Parameters(new URL(c.req.url).searchParams);
    const callback = await readCallback(clients, parameters, addressOf(c)).catch(keepRefusal);
    if (callback instanceof OAuthError) {
      throw explain(callback);
    }
    // With the address, since anyone can send a client's id and must not use up its share.
    await limitClient(`${callback.client.id} ${addressOf(c)}`);

    const request = await readRequest(host, c.var.origin, parameters, callback).catch(keepRefusal);
    if (request instanceof OAuthError) {
      return answerFaultyRequest(host, c, callback, request);
    }

    // Until the person is known, a request without a context is taken to mean the one at `/mcp`.
    const likely = request.context ?? (await host.store.host.contexts.byId(host.firstContextId));
    const account = likely && (await signedInAs(host, c, likely));
    if (!account) {
      return askToSignIn(host, c, 'Then you choose what the app may do.', ownPath(c), likely);
    }
    await limitAccount(account.id);

    const contexts = request.context
      ? [request.context]
      : await host.store.host.contexts.ofAccount(account.id);
    if (contexts.length > 1) {
      const page = (
        <ChooseContextPage
          clientName={request.client.name}
          contexts={contexts}
          firstContextId={host.firstContextId}
          origin={c.var.origin}
          path={ownPath(c)}
        />
      );
      return render(c, page);
    }

    const caller = await callerIn(host, c, contexts[0] ?? likely);
    if (!caller) {
      const page = <NoAccessPage account={account} path={ownPath(c)} formToken={formTokenOf(c)} />;
      return render(c, page, 403);
    }
    if (caller.keys.lockedBecause) {
      return askToUnlock(host, c, caller);
    }
    const offer = await host.runner.run(caller, offerScopes, {
      client_id: request.client.id,
      asked: request.askedScopes,
    });
    return { request, account, caller, offer };
  }

  async function decide(c: SiteContext, consent: Consent, form: URLSearchParams) {
    const { request, caller, offer } = consent;
    if (form.get('decision') === 'deny') {
      const refusal = new OAuthError('access_denied', 'The person declined.');
      return answer(host, c, request, refusal.toParameters());
    }
    if (form.get('decision') !== 'allow') {
      throw new PageError(400, 'No decision arrived', 'Go back, and choose Allow or Cancel.');
    }

    // From the form, not the URL: Allow must do what the screen said, whatever has changed since.
    const grantId = form.get(CONNECTION) ?? undefined;
    const proposal = propose(request, offer, grantId);
    if (grantId && !proposal.updates) {
      return ask(
        c,
        consent,
        proposal,
        proposal.terms,
        'That connection has ended. Allow makes a new one.',
      );
    }
    const ticked = readTerms(form, proposal);
    const scopes = withoutStrandedQualifiers(ticked.scopes);
    if (scopes.length === 0) {
      return ask(c, consent, proposal, ticked, 'That would allow nothing. Tick more, or cancel.');
    }
    const usesMemory = scopes.some((scope) => scope.startsWith('memory:'));
    if (usesMemory && ticked.partitions?.length === 0 && offer.buckets?.length) {
      return ask(c, consent, proposal, ticked, 'Choose at least one bucket for it, or cancel.');
    }
    const approval = {
      client: request.client,
      terms: { ...ticked, scopes },
      requested: offer.requested,
      redirect_uri: request.redirectUri,
      code_challenge: request.codeChallenge,
    };
    const result = await (grantId
      ? host.runner.run(caller, approveUpdate, { ...approval, grant_id: grantId })
      : host.runner.run(caller, approveClient, approval));
    return answer(host, c, request, result);
  }

  const routes = pageRoutes(host, [PATHS.authorize]);
  routes.get(PATHS.authorize, async (c) => {
    const consent = await prepare(c);
    if (consent instanceof Response) {
      return consent;
    }
    const { request, offer } = consent;
    const grantId = c.req.query(CONNECTION) ?? likelyStepUp(request, offer);
    const proposal = propose(request, offer, grantId);
    return ask(c, consent, proposal, proposal.terms);
  });
  routes.post(PATHS.authorize, async (c) => {
    const form = await readForm(c);
    const consent = await prepare(c);
    return consent instanceof Response ? consent : decide(c, consent, form);
  });
  return routes;
}

function ask(
  c: SiteContext,
  consent: Consent,
  proposal: Proposal,
  ticked: GrantTerms,
  problem?: string,
) {
  const { request, account, caller, offer } = consent;
  allowFormsToLeave(c);
  const page = (
    <ConsentPage
      request={request}
      contextUrl={endpointAt(c.var.origin, `/c/${caller.context.handle}`).mcp}
      context={caller.context}
      controller={offer.controller}
      account={account}
      existing={offer.existing}
      proposal={proposal}
      ticked={ticked}
      problem={problem}
      path={ownPath(c)}
      formToken={formTokenOf(c)}
    />
  );
  return render(c, page, problem ? 400 : 200);
}

function keepRefusal(error: unknown): OAuthError {
  if (error instanceof OAuthError) {
    return error;
  }
  throw error;
}
