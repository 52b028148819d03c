import type { FC } from 'hono/jsx';
import { MIN_PASSWORD_LENGTH } from '../../people/passwords.ts';
import { Form, Layout, Problem } from '../pages/layout.tsx';
import { PasskeyForm } from '../pages/passkey-form.tsx';
import { passkeyPath, unlockPath } from './paths.ts';

interface KeyPageProps {
  handle: string;
  next: string;
  formToken: string;
  problem?: string;
}

export const UnlockPage: FC<KeyPageProps & { offersPasskey: boolean }> = (props) => (
  <Layout title="Unlock">
    <h1>Unlock {props.handle}</h1>
    <p class="lead">
      This server cannot open the context by itself. It stays open in this browser until you sign
      out.
    </p>
    <Form action={unlockPath(props.handle)} token={props.formToken}>
      <input type="hidden" name="next" value={props.next} />
      <Problem text={props.problem} />
      <input autocomplete="username" value={`${props.handle} keys`} readonly hidden />
      <label class="field">
        Passphrase or recovery key
        <input type="password" name="secret" autocomplete="current-password" required autofocus />
      </label>
      <div class="actions">
        <button type="submit" class="primary">
          Unlock
        </button>
      </div>
    </Form>
    {props.offersPasskey && (
      <PasskeyForm
        action={`${unlockPath(props.handle)}/passkey`}
        token={props.formToken}
        label="Unlock with a passkey"
      >
        <input type="hidden" name="next" value={props.next} />
      </PasskeyForm>
    )}
  </Layout>
);

export const AddPasskeyPage: FC<KeyPageProps> = (props) => (
  <Layout title="Unlock with a passkey">
    <h1>Unlock {props.handle} with a passkey</h1>
    <p class="lead">
      Choose one of <a href="/account">your account’s passkeys</a>. Your passphrase keeps working.
    </p>
    <Problem text={props.problem} />
    <PasskeyForm
      action={passkeyPath(props.handle)}
      token={props.formToken}
      label="Choose a passkey"
    >
      <input type="hidden" name="next" value={props.next} />
    </PasskeyForm>
  </Layout>
);

const SETUP_WORDING = {
  convert: {
    title: 'Hold your own keys',
    lead:
      'From now on this server can read the context only while you or an assistant is using it. ' +
      'Every assistant is disconnected and must connect again, and other members need a new link.',
  },
  join: {
    title: 'Choose your passphrase',
    lead: 'This server cannot read the context by itself. You unlock it with a passphrase of your own.',
  },
  change: {
    title: 'Choose a new passphrase',
    lead: 'Your old passphrase and recovery key stop working. Your assistants stay connected.',
  },
};

export type SetupPurpose = keyof typeof SETUP_WORDING;

interface SetupProps extends KeyPageProps {
  purpose: SetupPurpose;
  path: string;
  recoveryKey: string;
}

export const SetupPage: FC<SetupProps> = (props) => (
  <Layout title={SETUP_WORDING[props.purpose].title}>
    <h1>{SETUP_WORDING[props.purpose].title}</h1>
    <p class="lead">{SETUP_WORDING[props.purpose].lead}</p>
    <aside>
      <strong>Lost secrets mean lost data.</strong> Nobody who runs this server can reset them or
      get {props.handle} back for you.
    </aside>
    <Form action={props.path} token={props.formToken}>
      <input type="hidden" name="next" value={props.next} />
      <input type="hidden" name="recovery_key" value={props.recoveryKey} />
      <Problem text={props.problem} />
      <input autocomplete="username" value={`${props.handle} keys`} readonly hidden />
      <label class="field">
        Passphrase
        <input
          type="password"
          name="passphrase"
          autocomplete="new-password"
          minlength={MIN_PASSWORD_LENGTH}
          required
        />
        <small>
          At least {MIN_PASSWORD_LENGTH} characters, and not your password. Five random words work
          well.
        </small>
      </label>
      <label class="field">
        Repeat the passphrase
        <input type="password" name="repeat" autocomplete="new-password" required />
      </label>
      <div class="field">
        Your recovery key
        <code class="block address">{props.recoveryKey}</code>
        <small>It unlocks in place of the passphrase, and is not shown again.</small>
      </div>
      <div class="choices">
        <label>
          <input type="checkbox" name="saved" required />
          <span>I have saved it, on paper or in a password manager</span>
        </label>
      </div>
      <div class="actions">
        <button type="submit" class="primary">
          Set passphrase
        </button>
      </div>
    </Form>
  </Layout>
);
