import type { FC } from 'hono/jsx';
import { ICON, Layout, SignOut } from '../../web/pages/layout.tsx';
import type { Build } from './build.ts';
import type { Session } from './session.ts';

/** Enough to connect an assistant and to sign out, where the dashboard cannot run. */
const Essentials: FC<{ session: Session }> = ({ session }) => (
  <>
    {session.contexts.length > 0 && <p>Assistants can still connect. Give one an address:</p>}
    {session.contexts.map(({ mcpUrl }) => (
      <code class="block address">{mcpUrl}</code>
    ))}
    <footer class="spread">
      {session.accountName !== undefined && (
        <span>
          Signed in as <bdi>{session.accountName}</bdi> ·{' '}
          <a class="link" href="/account">
            Account
          </a>
        </span>
      )}
      <SignOut next="/" token={session.formToken} label="Sign out" />
    </footer>
  </>
);

export const NotBuiltPage: FC<{ session: Session }> = ({ session }) => (
  <Layout title="The dashboard is not built">
    <h1>The dashboard is not built</h1>
    <p class="lead">
      Run <code>npm run build</code> in Holdall’s folder, then reload this page.
    </p>
    <Essentials session={session} />
  </Layout>
);

export const DashboardPage: FC<{ session: Session; build: Build; nonce: string }> = (props) => (
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta name="robots" content="noindex" />
      <meta name="style-nonce" nonce={props.nonce} />
      <title>Holdall</title>
      <link rel="icon" href={ICON} />
      {props.build.styles.map((href) => (
        <link rel="stylesheet" href={href} />
      ))}
      {props.build.imports.map((href) => (
        <link rel="modulepreload" href={href} />
      ))}
      <script type="module" src={props.build.script} />
    </head>
    <body>
      <div id="root" />
      <noscript>
        <main class="card stack alone">
          <h1>The dashboard needs JavaScript</h1>
          <Essentials session={props.session} />
        </main>
      </noscript>
    </body>
  </html>
);
