import { useState } from 'react';
import { useApi } from '../../api/place.ts';
import type { Connection, Input } from '../../api/types.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Select } from '../../ui/fields.tsx';
import { Badge, Row } from '../../ui/layout.tsx';

type Tool = Connection['tools'][number];
type Decision = Input<'PATCH /connections/{id}/tools'>['tools'][number];

const USES = [
  ['off', 'Off'],
  ['read', 'On, as reading'],
  ['write', 'On, as changing'],
] as const;

const savedUse = ({ state, access }: Tool) => (state === 'on' ? access : 'off');

export function Tools({ connection: { id, tools } }: { connection: Connection }) {
  const api = useApi();
  const [chosen, setChosen] = useState<Decision[]>([]);
  // A choice is for the definition that was on screen, and lapses if another takes its place.
  const choiceFor = (tool: Tool) =>
    chosen.find(({ name, hash }) => name === tool.name && hash === tool.hash);
  const shownUse = (tool: Tool) => choiceFor(tool)?.access ?? savedUse(tool);
  const unsaved = tools.flatMap((tool) => {
    const choice = choiceFor(tool);
    return choice && choice.access !== savedUse(tool) ? [choice] : [];
  });
  const save = useAction(async () => {
    await api('PATCH /connections/{id}/tools', { id, tools: unsaved });
    return 'Saved.';
  });
  function choose({ name, hash = '' }: Tool, access: Decision['access']) {
    setChosen([...chosen.filter((other) => other.name !== name), { name, hash, access }]);
  }

  return (
    tools.length > 0 && (
      <>
        <ul className="rows wordy">
          {tools.map((tool) => (
            <Row
              key={tool.name}
              title={<Heading tool={tool} />}
              detail={<Definition tool={tool} />}
            >
              {tool.hash && tool.state !== 'gone' && (
                <Select
                  className={shownUse(tool) === 'off' ? 'filter' : 'filter on'}
                  aria-label={tool.name}
                  options={USES}
                  value={shownUse(tool)}
                  onChange={(event) => choose(tool, event.target.value as Decision['access'])}
                />
              )}
            </Row>
          ))}
        </ul>
        {unsaved.length > 0 && (
          <div className="action-bar">
            <span className="grow">Not saved yet</span>
            <Button onClick={() => setChosen([])}>Reset</Button>
            <Button look="primary" busy={save.isPending} onClick={() => save.mutate()}>
              Save
            </Button>
          </div>
        )}
      </>
    )
  );
}

function Heading({ tool: { title, state, access } }: { tool: Tool }) {
  return (
    <span className="cluster tight">
      <bdi>{title}</bdi>
      {state === 'gone' && <Badge>No longer offered</Badge>}
      {state === 'changed' && <Badge tone="warn">Changed</Badge>}
      {state === 'new' && (
        <Badge>{access === 'read' ? 'Says it only reads' : 'May change things'}</Badge>
      )}
    </span>
  );
}

/** All of it and unformatted, since a model will be told all of it. */
function Definition({ tool: { name, description, input_schema } }: { tool: Tool }) {
  return (
    <>
      <bdi className="verbatim">{description}</bdi>
      {input_schema && (
        <details>
          <summary>
            What <code>{name}</code> takes
          </summary>
          <p className="verbatim">
            <code>{JSON.stringify(input_schema, null, 2)}</code>
          </p>
        </details>
      )}
    </>
  );
}
