import {
  Archive,
  ArchiveRestore,
  Eraser,
  Eye,
  EyeOff,
  FolderInput,
  Pencil,
  Pin,
  PinOff,
  Trash2,
} from 'lucide-react';
import { useLocation } from 'wouter';
import { useApi, usePlace } from '../../api/place.ts';
import type { Page } from '../../api/types.ts';
import { EraseDialog } from '../../shared/erasure/erase-dialog.tsx';
import { useNames } from '../../shared/names.ts';
import { mark, moveToBin, SENT_FOR_REVIEW } from '../../shared/pages/editing.ts';
import { addressOf } from '../../shared/pages/reading.ts';
import { useAction } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Menu } from '../../ui/menu.tsx';
import { EditDialog } from './edit-dialog.tsx';
import { MoveDialog } from './move-dialog.tsx';

type Marks = Parameters<typeof mark>[2];

export function PageActions({ page }: { page: Page }) {
  const api = useApi();
  const { is_controller } = usePlace();
  const names = useNames();
  const open = useOpenDialog();
  const [, navigate] = useLocation();
  const { id, partition, sensitivity, lifecycle, x_pinned } = page.frontmatter;
  const target = { id, path: page.path, partition };

  const change = useAction(async ([marks, done]: [Marks, string]) => {
    const receipt = await mark(api, target, marks);
    return receipt.change === 'proposed' ? SENT_FOR_REVIEW : done;
  });
  const set = (marks: Marks, done: string) => () => change.mutate([marks, done]);
  const pin = useAction(async (pinned: boolean) => {
    await api('POST /page/pin', { ...addressOf(target), pinned });
    return pinned ? 'Pinned. It will not fade.' : 'Unpinned.';
  });
  const bin = useAction(async () => {
    const outcome = await moveToBin(api, [target]);
    navigate('/memory');
    return outcome;
  });

  const edit = () => open(<EditDialog page={page} />);
  if (!names.may('write', partition)) {
    return (
      names.may('propose', partition) && (
        <Button icon={Pencil} onClick={edit}>
          Suggest an edit
        </Button>
      )
    );
  }

  const items = [
    { label: 'Move…', icon: FolderInput, run: () => open(<MoveDialog pages={[target]} />) },
    sensitivity === 'sensitive'
      ? {
          label: 'No longer sensitive',
          icon: Eye,
          run: set({ sensitivity: 'normal' }, 'Assistants can read it again.'),
        }
      : {
          label: 'Mark as sensitive',
          icon: EyeOff,
          run: set(
            { sensitivity: 'sensitive' },
            'Hidden from assistants that may not read sensitive pages.',
          ),
        },
    lifecycle === 'archived' || lifecycle === 'stale'
      ? {
          label: 'Mark as current',
          icon: ArchiveRestore,
          run: set({ lifecycle: 'active' }, 'Searches find it again.'),
        }
      : {
          label: 'Archive',
          icon: Archive,
          run: set({ lifecycle: 'archived' }, 'Archived. Searches now leave it out.'),
        },
    { label: 'Move to the bin', icon: Trash2, danger: true, run: () => bin.mutate() },
    is_controller && {
      label: 'Erase…',
      icon: Eraser,
      danger: true,
      run: () =>
        open(<EraseDialog what="pages" paths={[page.path]} onErased={() => navigate('/memory')} />),
    },
  ];
  return (
    <div className="cluster tight">
      {x_pinned === true ? (
        <IconButton icon={PinOff} label="Unpin" onClick={() => pin.mutate(false)} />
      ) : (
        <IconButton icon={Pin} label="Pin" onClick={() => pin.mutate(true)} />
      )}
      <Button icon={Pencil} onClick={edit}>
        Edit
      </Button>
      <Menu label="More for this page" items={items} />
    </div>
  );
}
