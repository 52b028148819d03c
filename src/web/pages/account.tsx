import type { FC } from 'hono/jsx';
import type { PasskeySummary } from '../../people/passkeys.ts';
import { Form, Layout, Problem, SignOut } from './layout.tsx';
import { NewPasswordFields } from './new-password.tsx';
import { PasskeyForm } from './passkey-form.tsx';

interface AccountProps {
  name: string;
  passkeys: readonly PasskeySummary[];
  offersPasskey: boolean;
  formToken: string;
  done?: string;
  problem?: string;
}

export const AccountPage: FC<AccountProps> = (props) => (
  <Layout title="Your account">
    <h1>Your account</h1>
    <p class="lead">
      Signed in as <bdi>{props.name}</bdi>
    </p>
    {props.done && (
      <p class="done" role="status">
        {props.done}
      </p>
    )}
    <Problem text={props.problem} />
    <Passkeys {...props} />

    <section>
      <h2>Password</h2>
      <p class="note">Changing it signs out every other browser.</p>
      <Form action="/account/password" token={props.formToken}>
        <NewPasswordFields label="New password" username={props.name} />
        <div class="actions">
          <button type="submit">Change password</button>
        </div>
      </Form>
    </section>

    <section>
      <h2>Browsers</h2>
      <p class="note">Ends every sign-in, this one too. Your assistants stay connected.</p>
      <Form action="/account/sign-out" token={props.formToken}>
        <div class="actions">
          <button type="submit">Sign out everywhere</button>
        </div>
      </Form>
    </section>

    <footer class="spread">
      <a class="link" href="/">
        Home
      </a>
      <SignOut next="/" token={props.formToken} label="Sign out" />
    </footer>
  </Layout>
);

const Passkeys: FC<AccountProps> = ({ passkeys, offersPasskey, formToken }) => (
  <section>
    <h2>Passkeys</h2>
    <p class="note">Sign in with your fingerprint, face, screen lock or a security key.</p>
    {passkeys.length > 0 && (
      <ul class="rows">
        {passkeys.map((passkey) => (
          <PasskeyRow passkey={passkey} formToken={formToken} />
        ))}
      </ul>
    )}
    {offersPasskey ? (
      <>
        <PasskeyForm action="/account/passkeys" token={formToken} label="Add a passkey">
          <label class="field">
            Name for a new passkey
            <input name="name" placeholder="Laptop" maxlength={100} autocomplete="off" />
          </label>
        </PasskeyForm>
        <noscript>
          <p class="block note">Adding a passkey needs JavaScript.</p>
        </noscript>
      </>
    ) : (
      <p class="block note">
        Passkeys need a host name, and this page is open at an IP address. Open Holdall at{' '}
        <code>localhost</code>, or give <code>HOLDALL_URL</code> a name.
      </p>
    )}
  </section>
);

const PasskeyRow: FC<{ passkey: PasskeySummary; formToken: string }> = ({ passkey, formToken }) => (
  <li>
    <span>
      <bdi>{passkey.name}</bdi>
      <small>
        Added {dayOf(passkey.created)} for {passkey.host_name}
      </small>
      <small>{passkey.last_used ? `Last used ${dayOf(passkey.last_used)}` : 'Not used yet'}</small>
    </span>
    <Form action="/account/passkeys/remove" token={formToken}>
      <input type="hidden" name="id" value={passkey.id} />
      <button type="submit" class="link" aria-label={`Remove ${passkey.name}`}>
        Remove
      </button>
    </Form>
  </li>
);

function dayOf(utc: string): string {
  return new Date(utc).toLocaleDateString('en-GB', { dateStyle: 'medium' });
}
