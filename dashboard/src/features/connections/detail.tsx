import { ArrowLeft, Pause, Pencil, Play, Plug, RefreshCw, Trash2 } from 'lucide-react';
import { Link } from 'wouter';
import { useApi } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Connection } from '../../api/types.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Card, Screen } from '../../ui/layout.tsx';
import { Empty, Loaded, Notice, Problem } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';
import { RemoveDialog, SettingsDialog } from './dialogs.tsx';
import { SignIn } from './sign-in.tsx';
import { Source, Standing } from './summary.tsx';
import { Tools } from './tools.tsx';

const BACK = (
  <Link href="/connections" className="back">
    <ArrowLeft /> Connections
  </Link>
);

export function ConnectionDetail({ id }: { id: string }) {
  const query = useRead('GET /connections', {});
  const connection = query.data?.connections.find((other) => other.id === id);
  return connection ? (
    <Found connection={connection} />
  ) : (
    <Screen title="Connection" above={BACK}>
      <Loaded query={query}>
        {() => !query.isFetching && <Empty icon={Plug} title="There is no such connection" />}
      </Loaded>
    </Screen>
  );
}

function Found({ connection }: { connection: Connection }) {
  const api = useApi();
  const open = useOpenDialog();
  const { id, label, type, enabled } = connection;
  const toggle = useAction(async () => {
    await api('PATCH /connections/{id}', { id, enabled: !enabled });
    return enabled ? 'Turned off. Its settings are kept.' : 'Turned on.';
  });
  const look = useAction(
    async () => {
      const { sign_in, tools } = await api('POST /connections/{id}/refresh', { id });
      return sign_in === 'needed' ? undefined : `It has ${count(tools.length, 'tool')}.`;
    },
    { showsProblem: true },
  );

  const actions = (
    <>
      <Button icon={Pencil} onClick={() => open(<SettingsDialog connection={connection} />)}>
        Settings
      </Button>
      <Button icon={enabled ? Pause : Play} busy={toggle.isPending} onClick={() => toggle.mutate()}>
        {enabled ? 'Turn off' : 'Turn on'}
      </Button>
      <Button icon={Trash2} onClick={() => open(<RemoveDialog id={id} />)}>
        Remove
      </Button>
    </>
  );
  const lead = (
    <span className="cluster">
      <Source connection={connection} /> <Standing connection={connection} />
    </span>
  );
  return (
    <Screen title={label ?? id} lead={lead} above={BACK} actions={actions}>
      <Unused connection={connection} />
      {type === 'remote' && <SignIn connection={connection} onSignedIn={() => look.mutate()} />}
      <Card
        title="Tools"
        lead={
          type === 'folder'
            ? 'What an assistant can do in this folder.'
            : 'Assistants are told what you read here. If the server alters a tool, it is off until you choose it again.'
        }
        actions={
          type !== 'folder' && (
            <Button
              icon={RefreshCw}
              disabled={!enabled}
              busy={look.isPending}
              onClick={() => look.mutate()}
            >
              Look for tools
            </Button>
          )
        }
      >
        <Problem error={look.error} />
        <Tools connection={connection} />
      </Card>
    </Screen>
  );
}

function Unused({ connection: { scopes, tools } }: { connection: Connection }) {
  const grants = useRead('GET /grants', {}).data?.grants;
  const isUnused = grants?.every((grant) => !scopes.some((scope) => grant.scopes.includes(scope)));
  const action = (
    <Link className="button" href="/assistants">
      Go to Assistants
    </Link>
  );
  return (
    isUnused &&
    tools.some(({ state }) => state === 'on') && (
      <Notice title="No assistant may use it yet" action={action}>
        Tick it among an assistant’s permissions.
      </Notice>
    )
  );
}
