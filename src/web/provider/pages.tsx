import type { FC, PropsWithChildren } from 'hono/jsx';
import { startPath } from '../../people/provider/settings.ts';
import { Form, Layout } from '../pages/layout.tsx';

interface ProviderFormProps {
  handle: string;
  token: string;
  label: string;
}

export const ProviderForm: FC<PropsWithChildren<ProviderFormProps>> = (props) => (
  <Form action={startPath(props.handle)} token={props.token}>
    {props.children}
    <div class="actions">
      <button type="submit" class="primary">
        {props.label}
      </button>
    </div>
  </Form>
);

export const LeavingPage: FC<{ url: URL }> = ({ url }) => (
  <Layout title="On to your organization">
    <h1>On to your organization</h1>
    <p class="lead">You sign in at {url.host}, and then come back here.</p>
    <div class="actions">
      <a class="primary" href={url.href}>
        Continue
      </a>
    </div>
  </Layout>
);

export const JoinedPage: FC<{ mcpUrl: string; handle: string }> = ({ mcpUrl, handle }) => (
  <Layout title="You have joined">
    <h1>You have joined</h1>
    <p class="lead">Add this address to your assistant, and sign in with your organization:</p>
    <code class="block address">{mcpUrl}</code>
    <p>
      To read it yourself, bookmark <a href={`/app/${handle}`}>its dashboard</a>.
    </p>
  </Layout>
);
