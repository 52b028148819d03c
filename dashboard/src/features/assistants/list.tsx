import { Bot, KeyRound, Plus } from 'lucide-react';
import { Link } from 'wouter';
import { usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Grant } from '../../api/types.ts';
import { ConnectDialog } from '../../shared/connect/connect-dialog.tsx';
import { clientName, useNames } from '../../shared/names.ts';
import { Button } from '../../ui/button.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Avatar, Badge, Row, Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { RegisteredApps } from './registered-apps.tsx';
import { Scripts } from './scripts.tsx';
import { Gist, Standing } from './summary.tsx';
import { TokenDialog } from './token-dialog.tsx';

export function AssistantList() {
  const { is_controller } = usePlace();
  const open = useOpenDialog();
  const query = useRead('GET /grants', { include_ended: true });
  const actions = (
    <>
      <Button icon={KeyRound} onClick={() => open(<TokenDialog />)}>
        Make a token
      </Button>
      <Button icon={Plus} look="primary" onClick={() => open(<ConnectDialog />)}>
        Connect an assistant
      </Button>
    </>
  );

  return (
    <Screen
      title="Assistants"
      lead="Who can use this memory, and how much of it."
      actions={actions}
    >
      <Loaded query={query}>
        {({ grants }) => {
          const live = grants.filter(({ status }) => status === 'active');
          const ended = grants.filter(({ status }) => status !== 'active');
          return (
            <>
              <Connected grants={live.filter(({ kind }) => kind !== 'management')} />
              {ended.length > 0 && <Ended grants={ended} />}
              <details>
                <summary>For developers</summary>
                <Scripts grants={live.filter(({ kind }) => kind === 'management')} />
                {is_controller && <RegisteredApps />}
              </details>
            </>
          );
        }}
      </Loaded>
    </Screen>
  );
}

function Connected({ grants }: { grants: Grant[] }) {
  const names = useNames();
  if (grants.length === 0) {
    return (
      <div className="card">
        <Empty icon={Bot} title="No assistant is connected">
          Each one that you connect gets only what you allow, and you can take that back at any
          time.
        </Empty>
      </div>
    );
  }
  return (
    <ul className="tiles">
      {grants.map((grant) => (
        <li key={grant.id}>
          <Link href={`/assistants/${grant.id}`} className="card stack">
            <span className="row">
              <Avatar name={clientName(grant.client.name)} />
              <span className="grow">
                <bdi className="row-title">
                  {names.actor({
                    principal: grant.principal,
                    client: grant.client.name,
                    isGrant: true,
                  })}
                </bdi>
                <small>
                  <Standing grant={grant} isBrief />
                </small>
              </span>
            </span>
            <Gist grant={grant} />
          </Link>
        </li>
      ))}
    </ul>
  );
}

function Ended({ grants }: { grants: Grant[] }) {
  return (
    <details>
      <summary>No longer connected ({grants.length})</summary>
      <ul className="card rows">
        {grants.toReversed().map((grant) => (
          <Row
            key={grant.id}
            title={<bdi>{clientName(grant.client.name)}</bdi>}
            detail={<Standing grant={grant} />}
          >
            <Badge>{grant.status === 'revoked' ? 'Disconnected' : 'Expired'}</Badge>
            <Link href={`/log?assistant=${grant.id}`}>What it did</Link>
          </Row>
        ))}
      </ul>
    </details>
  );
}
