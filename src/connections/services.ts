import type { FolderIndexes } from './folder/note-index.ts';
import type { Upstreams } from './upstream/upstreams.ts';

export interface ConnectionServices {
  upstreams: Upstreams;
  folders: FolderIndexes;
  /** Clears what the database keeps of deleted rows. */
  scrub(): Promise<unknown>;
}
