import { ddl } from './ddl.ts';

export const consolidation = ddl(`
  CREATE TABLE chat_endpoints (
    context_id TEXT PRIMARY KEY REFERENCES contexts ON DELETE CASCADE,
    sealed     BYTES NOT NULL
  );

  CREATE TABLE consolidation_marks (
    context_id  TEXT NOT NULL REFERENCES chat_endpoints ON DELETE CASCADE,
    partition   TEXT NOT NULL,
    sensitive   INTEGER NOT NULL,
    last_change BIGINT NOT NULL,
    PRIMARY KEY (context_id, partition, sensitive)
  );
`);
