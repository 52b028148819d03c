import type { FC } from 'hono/jsx';
import { ProviderForm } from '../provider/pages.tsx';
import { Form, Layout, NameField, Problem } from './layout.tsx';
import { PasskeyForm } from './passkey-form.tsx';

interface SignInProps {
  next: string;
  formToken: string;
  offersPasskey: boolean;
  /** The handle of the context whose provider is offered. */
  providerOf?: string;
  lead?: string;
  name?: string;
  problem?: string;
}

export const SignInPage: FC<SignInProps> = ({
  next,
  formToken,
  offersPasskey,
  providerOf,
  lead,
  name,
  problem,
}) => (
  <Layout title="Sign in">
    <h1>Sign in</h1>
    {lead && <p class="lead">{lead}</p>}
    {providerOf && (
      <ProviderForm handle={providerOf} token={formToken} label="Sign in with your organization">
        <input type="hidden" name="next" value={next} />
      </ProviderForm>
    )}
    <Form action="/sign-in" token={formToken}>
      {providerOf && <input type="hidden" name="context" value={providerOf} />}
      <input type="hidden" name="next" value={next} />
      <Problem text={problem} />
      <NameField value={name} />
      <label class="field">
        Password
        <input type="password" name="password" autocomplete="current-password" required />
      </label>
      <div class="actions">
        <button type="submit" class="primary">
          Sign in
        </button>
      </div>
    </Form>
    {offersPasskey && (
      <PasskeyForm action="/sign-in/passkey" token={formToken} label="Use a passkey">
        {providerOf && <input type="hidden" name="context" value={providerOf} />}
        <input type="hidden" name="next" value={next} />
      </PasskeyForm>
    )}
    <p class="footnote">
      Locked out? Run <code>holdall account recover</code> on the server.
    </p>
  </Layout>
);

export const NotEnrolledPage: FC<{ next: string }> = ({ next }) => (
  <Layout title="Create your account first">
    <h1>Create your account first</h1>
    <p class="lead">This Holdall has no owner yet. Only the person who started it can claim it.</p>
    <ol>
      <li>
        Go to the terminal where Holdall runs. It printed a link that has <code>/enrol</code> in it.
        If that is gone, start Holdall again for a new one.
      </li>
      <li>Open the link in a new tab, and pick a name and a password.</li>
      <li>Come back to this tab and continue.</li>
    </ol>
    <div class="actions">
      <a class="primary" href={next}>
        Continue
      </a>
    </div>
  </Layout>
);
