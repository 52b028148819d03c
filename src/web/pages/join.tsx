import type { FC } from 'hono/jsx';
import type { ContextKind } from '../../pcp/names.ts';
import type { Account } from '../../store/host/accounts.ts';
import { ProviderForm } from '../provider/pages.tsx';
import { Form, Layout, NameField, Problem, SignOut } from './layout.tsx';
import { NewPasswordFields } from './new-password.tsx';

export interface Membership {
  handle: string;
  kind: ContextKind;
  controller: string;
  principal: string;
  /** The invitation's key, where it can be accepted through the context's provider. */
  providerKey?: string;
}

interface JoinProps {
  path: string;
  formToken: string;
  membership?: Membership;
  account?: Account;
  name?: string;
  problem?: string;
}

const Offer: FC<{ membership?: Membership }> = ({ membership }) =>
  membership ? (
    <p class="lead">
      Join the {membership.kind} context <b>{membership.handle}</b> as {membership.principal}. Its
      controller, <bdi>{membership.controller}</bdi>, can read and export what you save there, and
      learns nothing of your other contexts.
    </p>
  ) : (
    <p class="lead">
      Get a personal context of your own: one memory for all your assistants. Whoever runs this
      Holdall holds its keys, so accept only if you trust them.
    </p>
  );

export const JoinPage: FC<JoinProps> = ({ path, formToken, membership, account, ...form }) => (
  <Layout title="You are invited">
    <h1>You are invited</h1>
    <Offer membership={membership} />
    {membership?.providerKey && (
      <ProviderForm
        handle={membership.handle}
        token={formToken}
        label="Accept with your organization"
      >
        <input type="hidden" name="invitation" value={membership.providerKey} />
      </ProviderForm>
    )}
    <Form action={path} token={formToken}>
      <Problem text={form.problem} />
      {!account && <NameField value={form.name} />}
      {!account && <NewPasswordFields label="Password" />}
      <div class="actions">
        <button type="submit" class="primary">
          {account ? 'Accept' : 'Create account and accept'}
        </button>
      </div>
    </Form>
    {account ? (
      <footer class="spread">
        <span>
          Signed in as <bdi>{account.name}</bdi>
        </span>
        <SignOut next={path} token={formToken} label="Use another account" />
      </footer>
    ) : (
      <footer>
        <a class="link" href={`${path}&sign_in=1`}>
          I have an account here
        </a>
      </footer>
    )}
  </Layout>
);
