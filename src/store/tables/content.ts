import type { ReviewState } from '../../pcp/frontmatter.ts';
import type { Flag } from './flag.ts';

/** Pages, the profile and files. */
export interface ContentTables {
  /**
   * Also the context's change log: every change gives the row the next `last_change`, and a purged
   * page leaves a row with nothing sealed, so whoever follows the log hears of it.
   */
  pages: {
    context_id: string;
    /** The change that created the page. Internal: it would tell how much else was written. */
    key: number;
    last_change: number;
    version: number;
    id: string | null;
    /** Null once the page has given up its path. */
    path_digest: Buffer | null;
    partition: string;
    sensitive: Flag;
    review_state: ReviewState;
    /** With `author_for`, who sees the page while it is not approved. */
    author: string | null;
    author_for: string | null;
    updated_at: number;
    expires_at: number | null;
    deleted_at: number | null;
    sealed: Buffer | null;
  };

  page_versions: {
    context_id: string;
    page_key: number;
    version: number;
    partition: string;
    sensitive: Flag;
    current_from: number;
    current_until: number;
    sealed: Buffer;
  };

  page_uses: { context_id: string; page_key: number; uses: number; last_used_at: number };

  proposals: {
    context_id: string;
    id: string;
    page_key: number;
    review_state: ReviewState;
    partition: string;
    sensitive: Flag;
    author: string;
    author_for: string | null;
    proposed_at: number;
    sealed: Buffer;
  };

  profile_documents: { context_id: string; namespace: string; sealed: Buffer };

  profile_extensions: {
    context_id: string;
    namespace: string;
    enabled: Flag;
    sealed_schema: Buffer | null;
  };

  profile_changes: { context_id: string; position: number; sealed: Buffer };

  files: {
    context_id: string;
    id: string;
    /** An archive held for download, an imported document, or a file that a restore keeps verbatim. */
    kind: 'export' | 'original' | 'kept';
    page_key: number | null;
    created_at: number;
    expires_at: number | null;
    /** Its name, size and hash. Null until all its chunks are stored. */
    sealed: Buffer | null;
  };

  file_chunks: { context_id: string; file_id: string; position: number; sealed: Buffer };
}
