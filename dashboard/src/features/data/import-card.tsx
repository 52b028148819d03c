import { Upload } from 'lucide-react';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Card } from '../../ui/layout.tsx';
import { DropZone } from './drop-zone.tsx';
import { ImportDialog } from './import-dialog.tsx';

export function ImportCard() {
  const open = useOpenDialog();
  return (
    <Card title="Import" lead="You see what would be added before anything is.">
      <DropZone onFiles={(files) => open(<ImportDialog files={files} />)}>
        <span className="emblem">
          <Upload />
        </span>
        <b>Drop files here, or choose them</b>
        <small>
          An export from ChatGPT, Claude or another memory; a zip of notes; PDF, Word, HTML, CSV or
          text
        </small>
      </DropZone>
    </Card>
  );
}
