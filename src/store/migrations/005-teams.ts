import { ddl } from './ddl.ts';

export const teams = ddl(`
  CREATE TABLE partitions (
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    name       TEXT NOT NULL,
    owner      TEXT,
    created_at BIGINT NOT NULL,
    removed_at BIGINT,
    sealed     BYTES,
    PRIMARY KEY (context_id, name)
  );

  CREATE TABLE partition_access (
    context_id TEXT NOT NULL,
    partition  TEXT NOT NULL,
    principal  TEXT NOT NULL,
    rights     TEXT NOT NULL,
    PRIMARY KEY (context_id, principal, partition),
    FOREIGN KEY (context_id, partition) REFERENCES partitions ON DELETE CASCADE,
    FOREIGN KEY (context_id, principal) REFERENCES principals ON DELETE CASCADE
  );

  CREATE TABLE delegations (
    context_id TEXT NOT NULL,
    agent      TEXT NOT NULL,
    human      TEXT NOT NULL,
    PRIMARY KEY (context_id, agent, human),
    FOREIGN KEY (context_id, agent) REFERENCES principals ON DELETE CASCADE,
    FOREIGN KEY (context_id, human) REFERENCES principals ON DELETE CASCADE
  );

  CREATE TABLE proposals (
    context_id   TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    id           TEXT NOT NULL,
    page_key     BIGINT NOT NULL,
    review_state TEXT NOT NULL,
    partition    TEXT NOT NULL,
    sensitive    INTEGER NOT NULL,
    author       TEXT NOT NULL,
    author_for   TEXT,
    proposed_at  BIGINT NOT NULL,
    sealed       BYTES NOT NULL,
    PRIMARY KEY (context_id, id)
  );
  CREATE INDEX proposals_by_page ON proposals (context_id, page_key);
  CREATE INDEX proposals_in_order ON proposals (context_id, review_state, proposed_at);
`);
