import type { FC } from 'hono/jsx';
import { MIN_PASSWORD_LENGTH } from '../../people/passwords.ts';
import { Form, Layout, NameField, Problem } from './layout.tsx';

interface EnrolProps {
  path: string;
  formToken: string;
  name?: string;
  problem?: string;
}

export const EnrolPage: FC<EnrolProps> = ({ path, formToken, name, problem }) => (
  <Layout title="Create your account">
    <h1>Create your account</h1>
    <p class="lead">
      You sign in with it to decide which assistants may use your memory. It exists only on this
      Holdall.
    </p>
    <Form action={path} token={formToken}>
      <Problem text={problem} />
      <NameField value={name} />
      <label class="field">
        Password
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
      <div class="actions">
        <button type="submit" class="primary">
          Create account
        </button>
      </div>
    </Form>
  </Layout>
);
