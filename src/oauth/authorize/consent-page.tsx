import type { FC } from 'hono/jsx';
import type { Offer } from '../../people/consent.ts';
import type { Account } from '../../store/host/accounts.ts';
import { Form, Layout, Problem, SignOut } from '../../web/pages/layout.tsx';
import { isLoopback, isWebAddress } from '../clients/redirect-uri.ts';
import type { AuthorizationRequest } from './request.ts';
import { inReadingOrder, sensitiveNotRequested, titleOfBase, wordingOf } from './scope-wording.ts';

interface AccountProps {
  account: Account;
  /** This page's own address, which its forms come back to. */
  path: string;
  formToken: string;
}

interface ConsentProps extends AccountProps {
  request: AuthorizationRequest;
  contextUrl: string;
  offer: Offer;
  ticked: readonly string[];
  problem?: string;
}

const eitherOf = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** The consent screen of PCP §3.6. */
export const ConsentPage: FC<ConsentProps> = (props) => {
  const { request, offer, ticked, path, formToken } = props;
  const notRequested = sensitiveNotRequested(offer.requested, offer.others);
  return (
    <Layout title="Connect an app">
      <h1>
        Connect <bdi class="client">{request.client.name}</bdi>?
      </h1>
      <p class="lead">
        The app supplied this name itself, and it is not verified. Go on only if you have just asked
        it to connect.
      </p>
      <Facts {...props} />

      <Form action={path} token={formToken}>
        <Problem text={props.problem} />
        <fieldset>
          <legend>It asks to</legend>
          <Choices scopes={offer.requested} ticked={ticked} />
        </fieldset>
        {notRequested.length > 0 && (
          <p class="note">
            It is <strong>not</strong> asking for {eitherOf.format(notRequested)}.
          </p>
        )}
        {offer.others.length > 0 && (
          <details open={offer.others.some((scope) => ticked.includes(scope))}>
            <summary>Allow more than it asks for</summary>
            <Choices scopes={offer.others} ticked={ticked} />
          </details>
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

const Facts: FC<ConsentProps> = ({ request, contextUrl, account, path, formToken }) => (
  <dl>
    <dt>Context</dt>
    <dd>
      Your {request.context.kind} context
      <small>
        {new URL(contextUrl).origin}
        <wbr />
        {new URL(contextUrl).pathname}
      </small>
    </dd>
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

/** The one fact about a client that it cannot make up. `URL` gives a look-alike host in Punycode. */
const Destination: FC<{ url: URL }> = ({ url }) => {
  if (isWebAddress(url) && !isLoopback(url)) {
    return <strong>{url.host}</strong>;
  }
  return (
    <>
      An app on this device
      <small>{isLoopback(url) ? url.host : `Whichever opens ${url.protocol} links`}</small>
    </>
  );
};

const Choices: FC<{ scopes: readonly string[]; ticked: readonly string[] }> = (props) => (
  <div class="choices">
    {inReadingOrder(props.scopes).map((scope) => {
      const { title, detail, isSensitive } = wordingOf(scope);
      const base = titleOfBase(scope);
      return (
        <label>
          <input
            type="checkbox"
            name="scope"
            value={scope}
            checked={props.ticked.includes(scope)}
          />
          <span>
            {title} {isSensitive && <span class="badge">Sensitive</span>}
            <small>
              {detail} {base && `Needs “${base}”.`}
            </small>
          </span>
        </label>
      );
    })}
  </div>
);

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
