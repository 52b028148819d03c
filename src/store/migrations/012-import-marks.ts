import { ddl } from './ddl.ts';

export const importMarks = ddl(`
  ALTER TABLE contexts ADD COLUMN import_after BIGINT;
  ALTER TABLE contexts ADD COLUMN import_last BIGINT;
`);
