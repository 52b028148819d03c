import type { Generated } from 'kysely';
import type { Flag } from './flag.ts';

/** What is derived from pages, and can be made again. */
export interface SearchTables {
  index_segments: {
    context_id: string;
    format: number;
    after_change: number;
    last_change: number;
    page_keys: Buffer;
    sealed: Buffer;
  };

  index_vectors: {
    position: Generated<number>;
    context_id: string;
    model: string;
    is_full: Flag;
    used_at: number;
    page_keys: Buffer;
    sealed: Buffer;
  };

  index_leases: { context_id: string; model: string; holder: string; expires_at: number };

  /** How a context stood when nothing in it was last waiting for this model. */
  index_marks: { context_id: string; model: string; epoch: number; last_change: number };
}
