import { History as HistoryIcon, RotateCcw } from 'lucide-react';
import { useState } from 'react';
import { useApi } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Page } from '../../api/types.ts';
import { clientName, isInPerson } from '../../shared/names.ts';
import { Changes } from '../../shared/pages/changes.tsx';
import { SENT_FOR_REVIEW } from '../../shared/pages/editing.ts';
import { type PageAddress, usePage } from '../../shared/pages/reading.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { moment } from '../../words/time.ts';

interface HistoryProps {
  page: Page;
  address: PageAddress;
}

export function History({ page, address, upTo }: HistoryProps & { upTo?: number }) {
  const query = useRead('GET /page', { ...address, history: true, version: upTo });
  const [opened, setOpened] = useState<number>();
  const [showsOlder, setShowsOlder] = useState(false);

  return (
    <Loaded query={query}>
      {({ versions = [] }) => {
        const newestFirst = versions.toSorted((a, b) => b.version - a.version);
        const oldest = newestFirst.at(-1)?.version;
        if (oldest === undefined) {
          return (
            <Empty icon={HistoryIcon} title="It has never been changed">
              Each earlier version will be kept here, ready to bring back.
            </Empty>
          );
        }
        const current = opened ?? (upTo ? undefined : newestFirst[0]?.version);
        return (
          <>
            <ol className="timeline">
              {newestFirst.map(({ version, updated, client }) => (
                <li key={version}>
                  <button
                    type="button"
                    aria-expanded={version === current}
                    onClick={() => setOpened(version === current ? 0 : version)}
                  >
                    <b>Version {version}</b>
                    <small className="dotted">
                      <span>{moment(updated)}</span>
                      {client && <bdi>{isInPerson(client) ? 'By hand' : clientName(client)}</bdi>}
                    </small>
                  </button>
                  {version === current && (
                    <Version page={page} address={address} version={version} />
                  )}
                </li>
              ))}
            </ol>
            {oldest > 1 && !showsOlder && (
              <Button onClick={() => setShowsOlder(true)}>Show older versions</Button>
            )}
            {showsOlder && <History page={page} address={address} upTo={oldest - 1} />}
          </>
        );
      }}
    </Loaded>
  );
}

function Version({ page, address, version }: HistoryProps & { version: number }) {
  const api = useApi();
  const query = usePage({ ...address, version });
  const restore = useAction(async () => {
    const { change } = await api('POST /page/restore', { ...address, version });
    return change === 'proposed'
      ? SENT_FOR_REVIEW
      : `Version ${version} is back. The text that it replaced is kept here.`;
  });

  return (
    <Loaded query={query}>
      {(earlier) => (
        <div className="stack">
          <Changes before={earlier} after={page} />
          <div className="spread">
            <small>
              From this version to today: <del>removed</del> <ins>added</ins>
            </small>
            <Button icon={RotateCcw} busy={restore.isPending} onClick={() => restore.mutate()}>
              Bring back this version
            </Button>
          </div>
        </div>
      )}
    </Loaded>
  );
}
