import { useState } from 'react';
import { usePlace } from '../../api/place.ts';
import { Copyable } from '../../ui/copy.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Switcher } from '../../ui/fields.tsx';
import { Notice } from '../../ui/states.tsx';
import { ASSISTANTS, type Assistant } from './assistants.ts';
import { FirstCall } from './first-call.tsx';

const OTHER = 'other';
const OPTIONS = [
  [OTHER, 'Any assistant'] as const,
  ...ASSISTANTS.map(({ id, name }) => [id, name] as const),
];

const REMINDER =
  'Holdall is my memory. Search it before you answer anything that depends on my preferences, ' +
  'people or projects, and save what is worth keeping.';

export function ConnectDialog() {
  const { mcpUrl } = usePlace();
  const [chosen, setChosen] = useState(OTHER);
  const assistant = ASSISTANTS.find(({ id }) => id === chosen);
  return (
    <Dialog
      title="Connect an assistant"
      lead="It will ask for your approval, and you choose what it may do."
      wide
    >
      <div className="stack">
        <div className="chips">
          <Switcher label="Assistant" options={OPTIONS} value={chosen} onChange={setChosen} />
        </div>
        {assistant ? (
          <Steps assistant={assistant} />
        ) : (
          <>
            <p>In your assistant, add a connector or MCP server with this address.</p>
            <Copyable label="address" text={mcpUrl} />
          </>
        )}
        <FirstCall />
        <details>
          <summary>If it forgets to use its memory</summary>
          <p className="muted">Put this among the assistant’s own instructions or preferences.</p>
          <Copyable label="instruction" text={REMINDER} />
        </details>
      </div>
    </Dialog>
  );
}

function Steps({ assistant }: { assistant: Assistant }) {
  const { mcpUrl, handle, session, is_controller } = usePlace();
  const isFirst = new URL(mcpUrl).pathname === '/mcp';
  const isPublic = mcpUrl.startsWith('https:');
  const setup = (
    <>
      <p>{assistant.step}</p>
      <Copyable
        label="setup"
        text={assistant.text(isFirst ? 'holdall' : `holdall-${handle}`, mcpUrl)}
      />
    </>
  );

  if (assistant.isHosted && !isPublic) {
    return (
      <Notice tone="warn" title={`${assistant.name} cannot reach this Holdall yet`}>
        It calls from the internet, so Holdall needs a public https address. The guide
        “Self-hosting” shows how to get one.
      </Notice>
    );
  }
  if (assistant.isHosted || isPublic || !session.isOperator || !is_controller) {
    return setup;
  }
  return (
    <>
      <p>
        Run this in a terminal, then restart {assistant.name}. It works even while Holdall is
        closed.
      </p>
      <Copyable
        label="command"
        text={`holdall connect ${assistant.id}${isFirst ? '' : ` --context ${handle}`}`}
      />
      <details>
        <summary>Or set it up by hand</summary>
        {setup}
      </details>
    </>
  );
}
