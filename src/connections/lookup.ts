import { z } from 'zod';
import { isAtCommandLine } from '../access/caller.ts';
import type { Call } from '../access/operation.ts';
import { connectionCategory, connectionIdSchema } from '../pcp/connections.ts';
import { PcpError } from '../pcp/errors.ts';
import type { Connection } from '../store/context/connection-shapes.ts';
import type { ContextRecords } from '../store/context/context-records.ts';

export const byIdSchema = z.object({ id: connectionIdSchema });

export function noSuchConnection(): PcpError {
  return new PcpError('not_found', 'no connection has that id');
}

export async function requireConnection(
  call: Call,
  id: string,
  records = call.records,
): Promise<Connection> {
  call.trail.category(connectionCategory(id));
  const connection = await records.connections.byId(id);
  if (!connection) {
    throw noSuchConnection();
  }
  return connection;
}

/** For a write that follows a wait, in which the id may have passed to another source. */
export async function reread(records: ContextRecords, before: Connection): Promise<Connection> {
  const connection = await records.connections.byId(before.id);
  if (connection?.key !== before.key) {
    throw new PcpError('conflict', `the connection ${before.id} was removed meanwhile`);
  }
  return connection;
}

/** This machine's files, programs and network are the operator's, not a controller's. */
export function requireOperator({ caller }: Call, what: string): void {
  if (!isAtCommandLine(caller)) {
    throw new PcpError('forbidden', `only the operator's command line can ${what}`);
  }
}
