import { useState } from 'react';
import { useApi, usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Grant } from '../../api/types.ts';
import { useNames } from '../../shared/names.ts';
import { SecretDialog } from '../../ui/copy.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Field, SelectField } from '../../ui/fields.tsx';
import { DAY } from '../../words/time.ts';
import { type Terms, TermsFields } from './terms.tsx';

export const LIFETIMES = [
  [String(30 * DAY), 'In 30 days'],
  [String(90 * DAY), 'In 90 days'],
  [String(365 * DAY), 'In a year'],
] as const;

const TOOLSETS: Partial<Record<Grant['toolset'], string>> = {
  pcp: 'Standard',
  chatgpt: 'For ChatGPT’s deep research',
  plurality: 'As in Plurality',
  genesys: 'As in Genesys',
};

export function TokenDialog() {
  const api = useApi();
  const { mcpUrl, principal, is_controller } = usePlace();
  const names = useNames();
  const open = useOpenDialog();
  const usual = useRead('GET /scopes', {}).data?.scopes.filter((scope) => scope.usual) ?? [];
  const [chosen, setChosen] = useState<Terms>();
  const terms = chosen ?? {
    scopes: usual.map(({ scope }) => scope),
    partitions: null,
    needs_review: false,
  };
  const agents = names.members.filter(
    ({ id, status }) => is_controller && id.startsWith('agent:') && status === 'active',
  );

  async function create(form: FormData) {
    const agent = agents.find(({ id }) => id === form.get('agent'));
    const { token } = await api('POST /tokens', {
      ...terms,
      // Left alone, they follow the tools.
      scopes: chosen?.scopes,
      name: textOf(form, 'name') ?? '',
      toolset: form.get('toolset') as Grant['toolset'],
      lifetime_ms: Number(form.get('lifetime')) || undefined,
      principal: agent?.id,
      on_behalf_of: agent?.acts_for?.find((human) => human === principal),
    });
    open(
      <SecretDialog
        title="Your token"
        lead="Give the assistant this address, and the token as its bearer token."
        values={{ Address: mcpUrl, Token: token }}
      />,
    );
    return undefined;
  }

  return (
    <FormDialog
      title="Make a token"
      lead="For an assistant that cannot open a page to ask for your approval."
      wide
      submit="Make token"
      onSubmit={create}
    >
      <div className="pair">
        <Field label="Name" name="name" required maxLength={100} placeholder="Kitchen speaker" />
        <SelectField
          label="It ends"
          name="lifetime"
          options={[['', 'When it has long gone unused'], ...LIFETIMES]}
        />
      </div>
      <details>
        <summary>Choose what it may do</summary>
        <TermsFields terms={terms} onChange={setChosen} />
        <div className="pair">
          <SelectField label="Tools" name="toolset" options={Object.entries(TOOLSETS)} />
          {agents.length > 0 && (
            <SelectField
              label="It acts as"
              name="agent"
              options={[['', 'Me'], ...agents.map(({ id }) => [id, names.member(id)] as const)]}
            />
          )}
        </div>
      </details>
    </FormDialog>
  );
}
