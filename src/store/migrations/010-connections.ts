import { ddl } from './ddl.ts';

export const connections = ddl(`
  CREATE TABLE connections (
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    id         TEXT NOT NULL,
    enabled    INTEGER NOT NULL,
    sealed     BYTES NOT NULL,
    PRIMARY KEY (context_id, id)
  );

  CREATE TABLE connection_credentials (
    context_id TEXT NOT NULL,
    id         TEXT NOT NULL,
    sealed     BYTES NOT NULL,
    PRIMARY KEY (context_id, id),
    FOREIGN KEY (context_id, id) REFERENCES connections ON DELETE CASCADE
  );

  CREATE TABLE synced_folders (
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    digest     BYTES NOT NULL,
    PRIMARY KEY (context_id, digest)
  );
`);
