import { Download, ScrollText } from 'lucide-react';
import { useState } from 'react';
import { useSearchParams } from 'wouter';
import { useApi } from '../../api/place.ts';
import { batchesOf, usePaged, useRead } from '../../api/queries.ts';
import type { Output } from '../../api/types.ts';
import { clientName, useNames } from '../../shared/names.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Filter, Switcher } from '../../ui/fields.tsx';
import { Screen, ShowMore } from '../../ui/layout.tsx';
import { saveFile } from '../../ui/save-file.ts';
import { Empty, Loaded } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';
import { startOfLast } from '../../words/time.ts';
import { toCsv } from './csv.ts';
import { actorOf, Entries } from './entries.tsx';
import { asText, sentenceOf } from './sentence.ts';

const WHOSE = [
  ['assistants', 'Assistants'],
  ['people', 'People'],
  ['all', 'Everyone'],
] as const;

const TOPICS = [
  ['memory', 'Pages'],
  ['memory.sensitive', 'Sensitive pages'],
  ['profile.core', 'Profile'],
  ['profile.health', 'Health'],
  ['review', 'Review'],
  ['grant', 'Permissions'],
  ['export', 'Exports'],
  ['erasure', 'Erasures'],
] as const;

const PERIODS = [
  ['1', 'Today'],
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
] as const;

const COLUMNS = [
  'Time (UTC)',
  'Who',
  'What',
  'Outcome',
  'Buckets',
  'Categories',
  'Action',
  'Principal',
  'Grant',
  'Entry',
];
/** Keeps a download well within the calls that a person may make in a minute. */
const MAX_CSV_ROWS = 50_000;

function titlesIn(batches: readonly Output<'GET /audit/named'>[]): Map<string, string> {
  return new Map(batches.flatMap(({ pages }) => pages).map(({ id, title }) => [id, title]));
}

export default function LogScreen() {
  const api = useApi();
  const names = useNames();
  const [params, setParams] = useSearchParams();
  const grant = params.get('assistant') ?? undefined;
  const grants = useRead('GET /grants', { include_ended: true }).data?.grants ?? [];
  const [whose, setWhose] = useState<(typeof WHOSE)[number][0]>('assistants');
  const [category, setCategory] = useState<string>();
  const [days, setDays] = useState<string>();

  const filters = {
    by_client: whose === 'all' ? undefined : whose === 'assistants',
    grant: whose === 'assistants' ? grant : undefined,
    category,
    since: days && startOfLast(Number(days)),
  };
  const read = (cursor?: string) => api('GET /audit/named', { ...filters, limit: 100, cursor });
  const query = usePaged(['log', filters], read);

  const download = useAction(async () => {
    const rows: string[][] = [];
    for await (const batch of batchesOf(read)) {
      const titles = titlesIn([batch]);
      for (const entry of batch.entries) {
        const { at, outcome, partitions = [], categories, action, principal = '', id } = entry;
        const what = asText(sentenceOf(entry, titles));
        rows.push([
          at,
          actorOf(entry, names),
          what,
          outcome,
          partitions.map((name) => names.bucket(name)).join(', '),
          categories.join(' '),
          action,
          principal,
          entry.grant ?? '',
          id,
        ]);
      }
      if (rows.length >= MAX_CSV_ROWS) {
        break;
      }
    }
    saveFile('holdall-access-log.csv', 'text/csv', toCsv([COLUMNS, ...rows]));
    const saved = count(rows.length, 'entry', 'entries');
    return rows.length < MAX_CSV_ROWS
      ? `Saved ${saved}.`
      : `Saved the newest ${saved}. An export holds them all.`;
  });

  return (
    <Screen
      title="Access log"
      lead="Every read and every change, newest first. It never holds what was asked or written."
      actions={
        <Button icon={Download} busy={download.isPending} onClick={() => download.mutate()}>
          Download as CSV
        </Button>
      }
    >
      <div className="cluster">
        <Switcher label="Whose entries" options={WHOSE} value={whose} onChange={setWhose} />
        {whose === 'assistants' && (
          <Filter
            label="Assistant"
            any="Any assistant"
            options={grants.map(({ id, client, status }) => [
              id,
              clientName(client.name) + (status === 'active' ? '' : ' (ended)'),
            ])}
            value={grant}
            onChange={(id) => setParams(id ? { assistant: id } : {}, { replace: true })}
          />
        )}
        <Filter
          label="Topic"
          any="Any topic"
          options={TOPICS}
          value={category}
          onChange={setCategory}
        />
        <Filter label="Period" any="Any time" options={PERIODS} value={days} onChange={setDays} />
      </div>
      <Loaded query={query}>
        {({ pages: batches }) =>
          batches[0]?.entries.length ? (
            <Entries
              entries={batches.flatMap(({ entries }) => entries)}
              titles={titlesIn(batches)}
            />
          ) : (
            <div className="card">
              <Empty icon={ScrollText} title="Nothing of this kind has happened">
                Whenever an assistant reads or changes something, or is refused, a line appears
                here.
              </Empty>
            </div>
          )
        }
      </Loaded>
      <ShowMore query={query} />
    </Screen>
  );
}
