import { type DragEvent, type ReactNode, useState } from 'react';

export function DropZone({
  onFiles,
  children,
}: {
  onFiles(files: File[]): void;
  children: ReactNode;
}) {
  const [isOver, setOver] = useState(false);
  function take(files: FileList | null) {
    if (files?.length) {
      onFiles([...files]);
    }
  }
  function hover(event: DragEvent) {
    event.preventDefault();
    setOver(event.type === 'dragover');
  }

  return (
    <label
      className={isOver ? 'drop-zone over' : 'drop-zone'}
      onDragOver={hover}
      onDragLeave={hover}
      onDrop={(event) => {
        hover(event);
        take(event.dataTransfer.files);
      }}
    >
      <input
        type="file"
        multiple
        onChange={({ target }) => {
          take(target.files);
          target.value = '';
        }}
      />
      {children}
    </label>
  );
}
