import { raw } from 'hono/html';
import type { FC, PropsWithChildren } from 'hono/jsx';
import { PASSKEY_SCRIPT } from './passkey-script.ts';

interface PasskeyFormProps {
  /** The script fetches WebAuthn's options from this path plus `/options`. */
  action: string;
  token: string;
  label: string;
}

/** Hidden until its script has found that the browser can use passkeys. */
export const PasskeyForm: FC<PropsWithChildren<PasskeyFormProps>> = (props) => (
  <>
    <form class="passkey" method="post" action={props.action} hidden>
      <input type="hidden" name="form_token" value={props.token} />
      <input type="hidden" name="credential" />
      {props.children}
      <div class="actions">
        <button type="submit">{props.label}</button>
      </div>
      <p class="problem" role="alert" hidden />
    </form>
    <script type="module">{raw(PASSKEY_SCRIPT)}</script>
  </>
);
