import type { FC } from 'hono/jsx';
import type { GrantView } from '../../people/grant-view.ts';
import { CONNECTION } from './proposal.ts';
import { withParameter } from './request.ts';

interface ConnectionsProps {
  existing: readonly GrantView[];
  updates: GrantView | undefined;
  path: string;
}

const MOST_LISTED = 5;

const moment = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  year: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  timeZoneName: 'short',
});

/** Says whether Allow changes a connection or adds one, and links to the other choices. */
export const Connections: FC<ConnectionsProps> = ({ existing, updates, path }) => {
  if (updates) {
    return (
      <aside>
        This changes the connection made on {moment.format(new Date(updates.created))}, wherever it
        is in use. On another device?{' '}
        <div>
          <a href={withParameter(path, CONNECTION, 'new')}>Connect it separately</a>
        </div>
      </aside>
    );
  }
  if (existing.length === 0) {
    return null;
  }
  return (
    <aside>
      This app is already connected, and this adds a separate connection. On the same device?
      {existing.slice(-MOST_LISTED).map((grant) => (
        <div>
          <a href={withParameter(path, CONNECTION, grant.id)}>
            Update the one made on {moment.format(new Date(grant.created))}
          </a>
        </div>
      ))}
    </aside>
  );
};
