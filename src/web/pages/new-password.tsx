import type { FC } from 'hono/jsx';
import { MIN_PASSWORD_LENGTH } from '../../people/passwords.ts';

export const PASSWORDS_DIFFER = 'The two passwords differ. Type them again.';

/** `username` tells a password manager whose password this is, where the form does not ask. */
export const NewPasswordFields: FC<{ label: string; username?: string }> = (props) => (
  <>
    {props.username && <input autocomplete="username" value={props.username} readonly hidden />}
    <label class="field">
      {props.label}
      <input
        type="password"
        name="password"
        autocomplete="new-password"
        minlength={MIN_PASSWORD_LENGTH}
        required
      />
      <small>At least {MIN_PASSWORD_LENGTH} characters. A few unrelated words work well.</small>
    </label>
    <label class="field">
      Repeat the password
      <input type="password" name="repeat" autocomplete="new-password" required />
    </label>
  </>
);
