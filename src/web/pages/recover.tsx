import type { FC } from 'hono/jsx';
import { Form, Layout, Problem } from './layout.tsx';
import { NewPasswordFields } from './new-password.tsx';

interface RecoverProps {
  name: string;
  path: string;
  formToken: string;
  keepsPasskeys?: boolean;
  problem?: string;
}

export const RecoverPage: FC<RecoverProps> = ({
  name,
  path,
  formToken,
  keepsPasskeys,
  problem,
}) => (
  <Layout title="Choose a new password">
    <h1>Choose a new password</h1>
    <p class="lead">
      For the account <bdi>{name}</bdi>. Every other browser is signed out. Your memory and your
      assistants stay as they are.
    </p>
    <Form action={path} token={formToken}>
      <Problem text={problem} />
      <NewPasswordFields label="New password" username={name} />
      <div class="choices">
        <label>
          <input type="checkbox" name="keep_passkeys" checked={keepsPasskeys} />
          <span>
            Keep my passkeys
            <small>Leave this off if a device was lost, or someone else may have signed in.</small>
          </span>
        </label>
      </div>
      <div class="actions">
        <button type="submit" class="primary">
          Set password
        </button>
      </div>
    </Form>
  </Layout>
);
