import { PcpError, SetupError } from '../../pcp/errors.ts';
import { HostValues } from '../host/host-values.ts';
import type { Sql } from './database.ts';
import { precompiled } from './precompiled.ts';

const selectFormat = precompiled((sql) =>
  sql.selectFrom('host_values').select('value').where('name', '=', 'format'),
);

/** Added to the format of a database that has moved away, so that every Holdall refuses to write. */
const MOVED = 1_000_000;

/** The format is the number of migrations that have run. */
export async function readFormat(sql: Sql): Promise<number> {
  const [row] = await selectFormat(sql, {});
  return Number(row?.value ?? 0);
}

/** Stops a process that outlived an upgrade or a move from writing what would be lost. */
export async function checkFormat(sql: Sql, expected: number): Promise<void> {
  const format = await readFormat(sql);
  if (format >= MOVED) {
    // Clients hear this, so it leaves the database's address out.
    throw new PcpError(
      'internal',
      'this host has moved to PostgreSQL; restart this process with HOLDALL_DATABASE_URL, or go ' +
        'back with: holdall migrate-to --undo',
    );
  }
  if (format !== expected) {
    throw new PcpError(
      'internal',
      'a newer Holdall has upgraded this database; restart this process with that version',
    );
  }
}

export async function refuseIfMoved(sql: Sql): Promise<void> {
  const destination = await new HostValues(sql).get('moved_to');
  if (destination) {
    throw new SetupError(
      `This host has moved to ${destination}. Set HOLDALL_DATABASE_URL to that database, or go ` +
        'back to how things stood at the move with: holdall migrate-to --undo',
    );
  }
}

export async function markMoved(sql: Sql, destination: string): Promise<void> {
  const values = new HostValues(sql);
  await values.settle('moved_to', destination);
  await values.change('format', String((await readFormat(sql)) + MOVED));
}

/** Gives where it had moved to, if it had. */
export async function unmarkMoved(sql: Sql): Promise<string | undefined> {
  const values = new HostValues(sql);
  const destination = await values.get('moved_to');
  await values.remove('moved_to');
  await values.change('format', String((await readFormat(sql)) % MOVED));
  return destination;
}
