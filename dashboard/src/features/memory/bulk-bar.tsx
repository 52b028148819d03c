import { Eraser, EyeOff, FolderInput, Trash2, X } from 'lucide-react';
import { useApi, usePlace } from '../../api/place.ts';
import { EraseDialog } from '../../shared/erasure/erase-dialog.tsx';
import { changeEach, mark, moveToBin, SENT_FOR_REVIEW } from '../../shared/pages/editing.ts';
import type { Listed } from '../../shared/pages/page-line.tsx';
import { useAction } from '../../ui/action.ts';
import { IconButton } from '../../ui/button.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import type { Selection } from '../../ui/selection.ts';
import { count, number } from '../../words/text.ts';
import { MoveDialog } from './move-dialog.tsx';

interface BulkBarProps {
  selection: Selection<Listed>;
  all: readonly Listed[];
  onDone(): void;
}

export function BulkBar({ selection, all, onDone }: BulkBarProps) {
  const api = useApi();
  const { is_controller } = usePlace();
  const open = useOpenDialog();
  const { chosen } = selection;
  const disabled = chosen.length === 0;
  const bin = useAction(() => moveToBin(api, chosen));
  const hide = useAction(async () => {
    const isApplied = await changeEach(chosen, (page) =>
      mark(api, page, { sensitivity: 'sensitive' }),
    );
    return isApplied ? `Marked ${count(chosen.length, 'page')} as sensitive.` : SENT_FOR_REVIEW;
  });

  return (
    <div className="bulk-bar">
      <label className="cluster grow">
        <input
          type="checkbox"
          aria-label="Select all that are listed"
          checked={!disabled && chosen.length === all.length}
          onChange={(event) => selection.set(event.target.checked ? all : [])}
        />
        {number(chosen.length)} selected
      </label>
      <IconButton
        icon={FolderInput}
        label="Move to a bucket"
        disabled={disabled}
        onClick={() => open(<MoveDialog pages={chosen} />)}
      />
      <IconButton
        icon={EyeOff}
        label="Mark as sensitive"
        disabled={disabled}
        busy={hide.isPending}
        onClick={() => hide.mutate()}
      />
      <IconButton
        icon={Trash2}
        label="Move to the bin"
        disabled={disabled}
        busy={bin.isPending}
        onClick={() => bin.mutate(undefined, { onSuccess: onDone })}
      />
      {is_controller && (
        <IconButton
          icon={Eraser}
          label="Erase"
          disabled={disabled}
          onClick={() =>
            open(
              <EraseDialog what="pages" paths={chosen.map(({ path }) => path)} onErased={onDone} />,
            )
          }
        />
      )}
      <IconButton icon={X} label="Stop selecting" onClick={onDone} />
    </div>
  );
}
