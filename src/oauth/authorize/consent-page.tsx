import type { FC } from 'hono/jsx';
import { hasUserKeys } from '../../access/custody.ts';
import type { Offer } from '../../people/consent.ts';
import type { GrantView } from '../../people/grant-view.ts';
import type { GrantTerms } from '../../store/context/grants.ts';
import type { Account } from '../../store/host/accounts.ts';
import type { Context } from '../../store/host/contexts.ts';
import { Form, Layout, Problem, SignOut } from '../../web/pages/layout.tsx';
import { isLoopback, isWebAddress } from '../clients/redirect-uri.ts';
import { BucketChoices, ReviewChoice } from './consent-buckets.tsx';
import { Compatibility, ScopeChoices } from './consent-choices.tsx';
import { Connections } from './consent-connections.tsx';
import { CONNECTION, type Proposal } from './proposal.ts';
import type { AuthorizationRequest } from './request.ts';
import { sensitiveNotRequested } from './scope-wording.ts';

interface AccountProps {
  account: Account;
  /** This page's own address, which its forms come back to. */
  path: string;
  formToken: string;
}

interface ConsentProps extends AccountProps {
  request: AuthorizationRequest;
  context: Context;
  contextUrl: string;
  controller: Offer['controller'];
  existing: readonly GrantView[];
  proposal: Proposal;
  ticked: GrantTerms;
  problem?: string;
}

const eitherOf = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** The consent screen of PCP §3.6. */
export const ConsentPage: FC<ConsentProps> = (props) => {
  const { request, existing, proposal, ticked, path, formToken } = props;
  const { updates } = proposal;
  return (
    <Layout title={updates ? 'Update an app’s access' : 'Connect an app'}>
      <h1>
        {updates ? 'Update access for' : 'Connect'} <bdi class="client">{request.client.name}</bdi>?
      </h1>
      <p class="lead">
        <SourceOfName request={request} /> Go on only if you have just asked it to connect.
      </p>
      <Facts {...props} />
      <Connections existing={existing} updates={updates} path={path} />

      <Form action={path} token={formToken}>
        {updates && <input type="hidden" name={CONNECTION} value={updates.id} />}
        <Problem text={props.problem} />
        <Scopes proposal={proposal} ticked={ticked.scopes} />
        {proposal.buckets && <BucketChoices buckets={proposal.buckets} given={ticked.partitions} />}
        <ReviewChoice isTicked={ticked.needsReview} />
        <Compatibility terms={ticked} />
        {hasUserKeys(props.context) && (
          <p class="note">
            Allowing gives this app a key, so that Holdall can decrypt this context while it answers
            the app’s requests. Disconnecting the app ends that for good.
          </p>
        )}
        <div class="actions">
          <button type="submit" name="decision" value="deny">
            Cancel
          </button>
          <button type="submit" name="decision" value="allow" class="primary">
            Allow
          </button>
        </div>
      </Form>
      <p class="footnote">Its calls are logged. You can disconnect it at any time.</p>
    </Layout>
  );
};

/** PCP §3.3. A document vouches for a name, but not for the local program that presents its URL. */
const SourceOfName: FC<{ request: AuthorizationRequest }> = ({ request }) => {
  const { client, redirectUri } = request;
  if (client.source === 'registration') {
    return <>The app supplied this name itself, and it is not verified.</>;
  }
  const canBeBorrowed = client.isPublic && isOnThisDevice(new URL(redirectUri));
  return (
    <>
      {client.source === 'document' ? (
        <>
          This name is published by <strong>{new URL(client.id).host}</strong>
        </>
      ) : (
        'Whoever controls this context registered the app under this name'
      )}
      {canBeBorrowed ? ', but any app on this device could use it.' : '.'}
    </>
  );
};

const Facts: FC<ConsentProps> = ({
  request,
  context,
  contextUrl,
  controller,
  account,
  path,
  formToken,
}) => (
  <dl>
    <dt>Context</dt>
    <dd>
      {context.kind === 'team' ? 'A' : 'Your'} {context.kind} context
      <small>
        {new URL(contextUrl).origin}
        <wbr />
        {new URL(contextUrl).pathname}
      </small>
    </dd>
    {context.kind !== 'personal' && <Controller {...controller} />}
    <dt>Account</dt>
    <dd class="spread">
      <bdi>{account.name}</bdi>
      <SignOut next={path} token={formToken} label="Switch account" />
    </dd>
    <dt>Returns to</dt>
    <dd>
      <Destination url={new URL(request.redirectUri)} />
    </dd>
  </dl>
);

const Controller: FC<Offer['controller']> = ({ name, is }) => (
  <>
    <dt>Controller</dt>
    <dd>
      {is === 'you' ? 'You' : <bdi>{name}</bdi>}
      {is !== 'you' && <small>This {is} can read and export what is stored here.</small>}
    </dd>
  </>
);

/** The one fact about a client that it cannot make up. `URL` gives a look-alike host in Punycode. */
const Destination: FC<{ url: URL }> = ({ url }) => {
  if (!isOnThisDevice(url)) {
    return <strong>{url.host}</strong>;
  }
  return (
    <>
      An app on this device
      <small>{isLoopback(url) ? url.host : `Whichever opens ${url.protocol} links`}</small>
    </>
  );
};

function isOnThisDevice(url: URL): boolean {
  return !isWebAddress(url) || isLoopback(url);
}

const Scopes: FC<{ proposal: Proposal; ticked: readonly string[] }> = ({ proposal, ticked }) => {
  const { updates, added, held, others } = proposal;
  const notRequested = sensitiveNotRequested([...added, ...held], others);
  return (
    <>
      {added.length > 0 && (
        <fieldset>
          <legend>{held.length > 0 ? 'It now also asks to' : 'It asks to'}</legend>
          <ScopeChoices scopes={added} ticked={ticked} />
        </fieldset>
      )}
      {held.length > 0 && (
        <fieldset>
          <legend>{updates ? 'Already allowed' : 'It asks, as before, to'}</legend>
          <ScopeChoices scopes={held} ticked={ticked} isBrief={Boolean(updates)} />
        </fieldset>
      )}
      {notRequested.length > 0 && (
        <p class="note">
          It is <strong>not</strong> asking for {eitherOf.format(notRequested)}.
        </p>
      )}
      {others.length > 0 && (
        <details open={others.some((scope) => ticked.includes(scope))}>
          <summary>Allow more than it asks for</summary>
          <ScopeChoices scopes={others} ticked={ticked} />
        </details>
      )}
    </>
  );
};

export const NoAccessPage: FC<AccountProps> = ({ account, path, formToken }) => (
  <Layout title="No access">
    <h1>This account has no access</h1>
    <p class="lead">
      You are signed in as <bdi>{account.name}</bdi>, which cannot use the context that the app asks
      for.
    </p>
    <SignOut next={path} token={formToken} label="Switch account" />
  </Layout>
);
