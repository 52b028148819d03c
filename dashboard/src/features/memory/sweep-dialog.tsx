import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Api } from '../../api/client.ts';
import { useApi, usePlace } from '../../api/place.ts';
import { batchesOf, useRead } from '../../api/queries.ts';
import type { Input } from '../../api/types.ts';
import { useNames, writerName } from '../../shared/names.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { Notice, Problem } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';
import { startOfLast } from '../../words/time.ts';

const PERIODS = [
  ['1', 'Today'],
  ['7', 'In the last 7 days'],
  ['30', 'In the last 30 days'],
  ['', 'Ever'],
] as const;

/** The most that the bin lists at once, and so the most that can be undone from here. */
const MAX_UNDONE = 10_000;

async function total(batches: AsyncIterable<{ pages: number }>): Promise<number> {
  let pages = 0;
  for await (const batch of batches) {
    pages += batch.pages;
  }
  return pages;
}

const sweep = (api: Api, input: Input<'POST /pages/delete'>) =>
  total(batchesOf((cursor) => api('POST /pages/delete', { ...input, cursor })));

/** The bin tells when the pages went by the server's clock, which this browser's may not match. */
async function undoFor(api: Api, client: string, limit: number) {
  const { pages } = await api('GET /bin', { limit });
  const period = {
    deleted_from: pages.at(-1)?.deleted ?? '',
    deleted_until: pages[0]?.deleted ?? '',
  };
  return () =>
    total(batchesOf((cursor) => api('POST /pages/restore', { ...period, client, cursor })));
}

export function SweepDialog() {
  const api = useApi();
  const names = useNames();
  const grants = useRead('GET /grants', { include_ended: true }).data?.grants ?? [];
  const writers = new Map(
    grants
      .filter(({ kind }) => kind !== 'management')
      .map(({ principal, client }) => [
        `${principal} ${client.name}`,
        { principal, client: writerName(client.name) },
      ]),
  );
  const [chosen, setChosen] = useState('');
  const [days, setDays] = useState('7');
  const writer = writers.get(chosen);
  const input = { client: '', ...writer, since: days ? startOfLast(Number(days)) : undefined };
  const trial = useQuery({
    queryKey: [usePlace().handle, 'sweep', input],
    queryFn: () => sweep(api, { ...input, dry_run: true }),
    enabled: !!writer,
  });

  async function remove() {
    const pages = await sweep(api, input);
    const text = `Moved ${count(pages, 'page')} to the bin.`;
    return pages > 0 && pages <= MAX_UNDONE
      ? { text, undo: await undoFor(api, input.client, pages) }
      : text;
  }

  return (
    <FormDialog
      title="Remove what an assistant wrote"
      lead="The pages that it created go to the bin. Its edits to other pages stay."
      submit="Move to the bin"
      danger
      disabled={!trial.data}
      onSubmit={remove}
    >
      <SelectField
        label="Assistant"
        data-first
        options={[
          ['', 'Choose…'],
          ...[...writers].map(([key, who]) => [key, names.actor(who)] as const),
        ]}
        value={chosen}
        onChange={(event) => setChosen(event.target.value)}
      />
      <SelectField
        label="Written"
        options={PERIODS}
        value={days}
        onChange={(event) => setDays(event.target.value)}
      />
      <Problem error={trial.error} />
      {writer && !trial.error && (
        <Notice>
          {trial.data === undefined ? 'Counting…' : `That is ${count(trial.data, 'page')}.`}
        </Notice>
      )}
    </FormDialog>
  );
}
