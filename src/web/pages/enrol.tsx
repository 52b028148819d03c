import type { FC } from 'hono/jsx';
import { Form, Layout, NameField, Problem } from './layout.tsx';
import { NewPasswordFields } from './new-password.tsx';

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
      <NewPasswordFields label="Password" />
      <div class="actions">
        <button type="submit" class="primary">
          Create account
        </button>
      </div>
    </Form>
  </Layout>
);
