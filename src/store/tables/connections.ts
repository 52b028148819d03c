import type { Flag } from './flag.ts';

/** What a context is connected to: sources, synced folders and a chat endpoint. */
export interface ConnectionTables {
  connections: { context_id: string; id: string; enabled: Flag; sealed: Buffer };

  connection_credentials: { context_id: string; id: string; sealed: Buffer };

  synced_folders: { context_id: string; digest: Buffer };

  chat_endpoints: { context_id: string; sealed: Buffer };

  consolidation_marks: {
    context_id: string;
    partition: string;
    sensitive: Flag;
    last_change: number;
  };
}
