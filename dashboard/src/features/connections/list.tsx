import { ChevronRight, Folder, Globe, Plug, Plus, SquareTerminal } from 'lucide-react';
import { Link } from 'wouter';
import { usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copy.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Avatar, Card, Row, Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { AddDialog, RemoveDialog } from './dialogs.tsx';
import { Source, Standing } from './summary.tsx';

const ICONS = { remote: Globe, folder: Folder, command: SquareTerminal };

export function ConnectionList() {
  const open = useOpenDialog();
  const query = useRead('GET /connections', {});
  const unusable = (id: string, why: string) => (
    <Row key={id} start={<Avatar name="" icon={Plug} />} title={<bdi>{id}</bdi>} detail={why}>
      <Button onClick={() => open(<RemoveDialog id={id} />)}>Remove</Button>
    </Row>
  );

  return (
    <Screen
      title="Connections"
      lead="Other services and folders that your assistants reach through Holdall."
      actions={
        <Button icon={Plus} look="primary" onClick={() => open(<AddDialog />)}>
          Add a server
        </Button>
      }
    >
      <Loaded query={query}>
        {({ connections, restored, damaged }) =>
          connections.length + restored.length + damaged.length === 0 ? (
            <div className="card">
              <Empty icon={Plug} title="Nothing is connected yet">
                Add an MCP server once, such as your task list. Each assistant that you allow can
                then use it, and the access log shows when.
              </Empty>
            </div>
          ) : (
            <ul className="card rows">
              {connections.map((connection) => (
                <Row
                  key={connection.id}
                  start={<Avatar name="" icon={ICONS[connection.type]} />}
                  title={<bdi>{connection.label ?? connection.id}</bdi>}
                  detail={<Source connection={connection} />}
                >
                  <Standing connection={connection} />
                  <Link
                    className="button"
                    href={`/connections/${connection.id}`}
                    aria-label={`Open ${connection.label ?? connection.id}`}
                  >
                    Open <ChevronRight />
                  </Link>
                </Row>
              ))}
              {restored.map(({ id }) =>
                unusable(id, 'A restored archive named it. Add it again to use it.'),
              )}
              {damaged.map((id) => unusable(id, 'Its settings are damaged.'))}
            </ul>
          )
        }
      </Loaded>
      <LocalSources />
    </Screen>
  );
}

function LocalSources() {
  const { handle } = usePlace();
  const add = (id: string) => `holdall connection add ${id} --context ${handle}`;
  return (
    <Card
      title="A folder of notes, or a program"
      lead="These reach into the computer that runs Holdall, so they are added at its command line."
    >
      <Copyable label="the command for a folder" text={`${add('notes')} --folder ~/Notes`} />
      <Copyable label="the command for a program" text={`${add('NAME')} -- PROGRAM ARGUMENTS`} />
    </Card>
  );
}
