import { Send } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { useApi } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { MAIN_BUCKET, useNames, writableBuckets } from '../../shared/names.ts';
import { hrefOf } from '../../shared/pages/reading.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Choice, SelectField } from '../../ui/fields.tsx';
import { Card } from '../../ui/layout.tsx';
import { Loaded, Notice } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';

/** Names the pages that would leave for `host`, before any does. */
export function NextBatch({ host }: { host: string }) {
  const api = useApi();
  const buckets = writableBuckets(useNames());
  const [partition, setPartition] = useState(MAIN_BUCKET);
  const [sensitive, setSensitive] = useState(false);
  const query = useRead('POST /consolidation/run', { partition, sensitive, mode: 'preview' });
  const run = useAction(async (mode: 'send' | 'skip') => {
    const { proposals } = await api('POST /consolidation/run', { partition, sensitive, mode });
    return mode === 'skip'
      ? 'Passed over.'
      : `The model made ${count(proposals.length, 'suggestion')}.`;
  });

  return (
    <Card title="Next to be read" lead="What the model suggests waits under Review.">
      <SelectField
        label="Bucket"
        options={buckets}
        value={partition}
        onChange={(event) => setPartition(event.target.value)}
      />
      <Choice
        label="Its sensitive pages, instead of the others"
        checked={sensitive}
        onChange={(event) => setSensitive(event.target.checked)}
      />
      <Loaded query={query}>
        {({ pages, has_more }) =>
          pages.length === 0 && !has_more ? (
            <Notice>Nothing here is new to the model.</Notice>
          ) : (
            <>
              <ul className="inset">
                {pages.map(({ path, cut }) => (
                  <li key={path}>
                    <Link href={hrefOf({ path })}>{path}</Link> {cut && '(its beginning)'}
                  </li>
                ))}
              </ul>
              <div className="cluster end">
                <Button disabled={run.isPending} onClick={() => run.mutate('skip')}>
                  Pass over these
                </Button>
                <Button
                  look="primary"
                  icon={Send}
                  busy={run.isPending || query.isFetching}
                  onClick={() => run.mutate('send')}
                >
                  Send to {host}
                </Button>
              </div>
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
