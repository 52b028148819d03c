import { useState } from 'react';
import { useApi } from '../../api/place.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { type Json, patchFrom } from './patch.ts';
import { ShapeFields } from './shape-fields.tsx';
import type { Shape } from './shapes.ts';

interface DocumentFormProps {
  /** Absent for the profile itself. */
  namespace?: string;
  shape: Shape;
  stored: Json;
}

/** It follows what is stored until the first keystroke, and from then on keeps what is typed. */
export function DocumentForm({ namespace, shape, stored }: DocumentFormProps) {
  const api = useApi();
  const [edit, setEdit] = useState<{ base: Json; value: Json; isSaved?: boolean }>();
  const isLive = edit && !(edit.isSaved && edit.base !== stored);
  const { base, value } = isLive ? edit : { base: stored, value: stored };
  const patch = patchFrom(base, value);
  const save = useAction(async () => {
    await api('PATCH /profile', { namespace, patch });
    setEdit({ base: stored, value, isSaved: true });
    return 'Saved.';
  });

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <div className="card">
        <ShapeFields
          key={String(base.updated)}
          shape={shape}
          value={value}
          onChange={(next) => setEdit({ base, value: next })}
        />
      </div>
      {Object.keys(patch).length > 0 && !edit?.isSaved && (
        <div className="action-bar">
          <span className="grow">Not saved yet</span>
          <Button type="submit" look="primary" busy={save.isPending}>
            Save
          </Button>
        </div>
      )}
    </form>
  );
}
