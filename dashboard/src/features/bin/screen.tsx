import { RotateCcw, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { ApiError } from '../../api/client.ts';
import { useApi } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Output } from '../../api/types.ts';
import { useNames } from '../../shared/names.ts';
import { authorOf } from '../../shared/pages/page-line.tsx';
import { addressOf } from '../../shared/pages/reading.ts';
import { useAction } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Row, Screen, ShowMore, When } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';

const MOST_LISTED = 10_000;

export default function BinScreen() {
  const [limit, setLimit] = useState(100);
  const query = useRead('GET /bin', { limit });
  const more = {
    hasNextPage: query.data?.pages.length === limit && limit < MOST_LISTED,
    isFetchingNextPage: query.isFetching,
    fetchNextPage: () => setLimit(Math.min(limit * 4, MOST_LISTED)),
  };
  return (
    <Screen
      title="Bin"
      lead="No assistant finds these pages. They can be brought back for 30 days."
    >
      <div className="card">
        <Loaded query={query}>
          {({ pages }) =>
            pages.length === 0 ? (
              <Empty icon={Trash2} title="The bin is empty">
                What you or an assistant deletes waits here first.
              </Empty>
            ) : (
              <ul className="rows">
                {pages.map((page) => (
                  <Deleted key={page.id ?? page.path + page.deleted} page={page} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </div>
      <ShowMore query={more} />
    </Screen>
  );
}

function Deleted({ page }: { page: Output<'GET /bin'>['pages'][number] }) {
  const api = useApi();
  const names = useNames();
  const open = useOpenDialog();
  const restore = useAction(async () => {
    try {
      await api('POST /page/restore', addressOf(page));
      return 'The page is back.';
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 'conflict')) {
        throw error;
      }
      const to = `${page.path.slice(0, 240).replace(/([^/]{50})[^/]+$/, '$1')}-${Date.now().toString(36)}`;
      await api('POST /page/restore', { ...addressOf(page), to });
      return `The page is back as ${to}, since another has taken its place.`;
    }
  });
  async function purge() {
    await api('POST /page/purge', addressOf(page));
    return 'Deleted for good.';
  }

  const confirm = (
    <FormDialog
      title="Delete for good?"
      lead={
        <>
          “<bdi>{page.title}</bdi>” and all its earlier versions cannot be brought back.
        </>
      }
      submit="Delete for good"
      danger
      onSubmit={purge}
    />
  );
  return (
    <Row
      title={<bdi>{page.title}</bdi>}
      detail={
        <span className="dotted">
          <bdi>{authorOf(page, names)}</bdi>
          <span>
            Deleted <When time={page.deleted} />
          </span>
        </span>
      }
    >
      <Button icon={RotateCcw} busy={restore.isPending} onClick={() => restore.mutate()}>
        Bring back
      </Button>
      {page.id && (
        <IconButton icon={Trash2} label="Delete for good" onClick={() => open(confirm)} />
      )}
    </Row>
  );
}
