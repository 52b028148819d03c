import type { FC } from 'hono/jsx';
import type { Account } from '../../store/host/accounts.ts';
import { Layout, SignOut } from './layout.tsx';

interface HomeProps {
  account: Account;
  mcpUrl: string;
  formToken: string;
}

export const HomePage: FC<HomeProps> = ({ account, mcpUrl, formToken }) => (
  <Layout title="Connect an assistant">
    <h1>Connect an assistant</h1>
    <p class="lead">Every assistant that you connect shares one memory, at this address:</p>
    <code class="block address">{mcpUrl}</code>
    <ol>
      <li>In your assistant, add an MCP server or connector with that address.</li>
      <li>It opens a page here, where you choose what it may do.</li>
      <li>Tell it something worth remembering, then ask another assistant about it.</li>
    </ol>
    <p class="note">Is an assistant already waiting in another tab? Go back there and continue.</p>
    <footer class="spread">
      <span>
        Signed in as <bdi>{account.name}</bdi> ·{' '}
        <a class="link" href="/account">
          Account
        </a>
      </span>
      <SignOut next="/" token={formToken} label="Sign out" />
    </footer>
  </Layout>
);
