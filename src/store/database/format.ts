import { PcpError } from '../../pcp/errors.ts';
import type { Sql } from './database.ts';
import { precompiled } from './precompiled.ts';

const selectFormat = precompiled((sql) =>
  sql.selectFrom('host_values').select('value').where('name', '=', 'format'),
);

/** The format is the number of migrations that have run. */
export async function readFormat(sql: Sql): Promise<number> {
  const [row] = await selectFormat(sql, {});
  return Number(row?.value ?? 0);
}

/** Stops a process that outlived an upgrade from writing the old format into the new. */
export async function checkFormat(sql: Sql, expected: number): Promise<void> {
  if ((await readFormat(sql)) !== expected) {
    throw new PcpError(
      'internal',
      'a newer Holdall has upgraded this database; restart this process with that version',
    );
  }
}
