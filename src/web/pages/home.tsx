import type { FC } from 'hono/jsx';
import type { Account } from '../../store/host/accounts.ts';
import { ContextList, type ListedContext } from './contexts.tsx';
import { Layout, SignOut } from './layout.tsx';

interface HomeProps {
  account: Account;
  contexts: readonly ListedContext[];
  formToken: string;
}

function leadFor(contexts: number): string {
  if (contexts === 0) {
    return 'You have no context to connect to. Ask whoever runs this Holdall for an invitation.';
  }
  return contexts === 1
    ? 'Every assistant that you connect shares one memory, at this address:'
    : 'Each of your contexts is a memory of its own, with its own address:';
}

export const HomePage: FC<HomeProps> = ({ account, contexts, formToken }) => (
  <Layout title="Connect an assistant">
    <h1>Connect an assistant</h1>
    <p class="lead">{leadFor(contexts.length)}</p>
    <ContextList contexts={contexts} formToken={formToken} />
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
