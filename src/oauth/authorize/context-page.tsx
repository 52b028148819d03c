import type { FC } from 'hono/jsx';
import { endpointAt } from '../../pcp/discovery.ts';
import type { Context } from '../../store/host/contexts.ts';
import { Layout } from '../../web/pages/layout.tsx';
import { withParameter } from './request.ts';

interface ContextsProps {
  clientName: string;
  contexts: readonly Context[];
  firstContextId: string;
  origin: string;
  path: string;
}

/** For a client that names no `resource`. Each link is the same request, with one named. */
export const ChooseContextPage: FC<ContextsProps> = (props) => (
  <Layout title="Choose a context">
    <h1>
      Which context is <bdi class="client">{props.clientName}</bdi> for?
    </h1>
    <p class="lead">
      The app did not say. Choose the one whose address you gave it. Next, you decide what it may do
      there.
    </p>
    <ul class="rows">
      {props.contexts.map(({ id, handle, kind }) => {
        const url = endpointAt(props.origin, `/c/${handle}`).mcp;
        return (
          <li>
            <span>
              <a class="link" href={withParameter(props.path, 'resource', url)}>
                {handle}
              </a>{' '}
              · {kind} context
              <small>
                {url}
                {id === props.firstContextId && ', or /mcp'}
              </small>
            </span>
          </li>
        );
      })}
    </ul>
  </Layout>
);
