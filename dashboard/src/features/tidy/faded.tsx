import { Archive, Pin, Sprout } from 'lucide-react';
import { Link } from 'wouter';
import { useApi, usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { PageSummary } from '../../api/types.ts';
import { bucketName, useNames } from '../../shared/names.ts';
import { mark, SENT_FOR_REVIEW } from '../../shared/pages/editing.ts';
import { PageLine } from '../../shared/pages/page-line.tsx';
import { addressOf, hrefOf } from '../../shared/pages/reading.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Choice } from '../../ui/fields.tsx';
import { Card } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { count, number } from '../../words/text.ts';

export function Faded() {
  const api = useApi();
  const names = useNames();
  const query = useRead('GET /faded', {});
  const keep = useAction(async (page: PageSummary) => {
    const { change } = await api('POST /page/pin', addressOf(page));
    return change === 'proposed' ? SENT_FOR_REVIEW : 'Pinned. It will not fade again.';
  });
  const archive = useAction(async (page: PageSummary) => {
    const { change } = await mark(api, page, { lifecycle: 'archived' });
    return change === 'proposed' ? SENT_FOR_REVIEW : 'Archived. Searches now leave it out.';
  });

  return (
    <Loaded query={query}>
      {({ pages, total, auto_archive }) => (
        <>
          <div className="card">
            {total === 0 ? (
              <Empty icon={Sprout} title="Nothing has faded">
                A page fades when it is old, has no links and has long gone unused.
              </Empty>
            ) : (
              <ul className="rows">
                {pages.map((page) => (
                  <li key={page.path} className="row">
                    <Link href={hrefOf(page)} className="row grow">
                      <PageLine page={page} names={names} />
                    </Link>
                    <Button icon={Pin} onClick={() => keep.mutate(page)}>
                      Keep
                    </Button>
                    <Button icon={Archive} onClick={() => archive.mutate(page)}>
                      Archive
                    </Button>
                  </li>
                ))}
              </ul>
            )}
          </div>
          {total > pages.length && (
            <small>
              Showing {number(pages.length)} of {count(total, 'faded page')}.
            </small>
          )}
          <Automatic enabled={auto_archive} />
        </>
      )}
    </Loaded>
  );
}

function Automatic({ enabled }: { enabled: string[] }) {
  const api = useApi();
  const { is_controller, principal } = usePlace();
  const buckets = useNames().buckets.filter(({ owner }) => is_controller || owner === principal);
  const toggle = useAction(async (name: string) => {
    await api('PUT /partitions/{name}/auto-archive', { name, enabled: !enabled.includes(name) });
    return 'Saved.';
  });
  return (
    buckets.length > 0 && (
      <Card
        title="Archive faded pages automatically"
        lead="Every hour, in these buckets. An archived page is kept, and can be brought back."
      >
        {buckets.map((bucket) => (
          <Choice
            key={bucket.name}
            label={bucketName(bucket)}
            checked={enabled.includes(bucket.name)}
            onChange={() => toggle.mutate(bucket.name)}
          />
        ))}
      </Card>
    )
  );
}
