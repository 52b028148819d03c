import { setImmediate as nextTurn } from 'node:timers/promises';

/** Walks more rows than fit in memory. `read` gives those that follow `last`, or the first ones. */
export async function* inBatches<Row>(
  read: (last: Row | undefined) => Promise<Row[]>,
): AsyncGenerator<Row> {
  for (let rows = await read(undefined); rows.length > 0; rows = await read(rows.at(-1))) {
    yield* rows;
    // SQLite answers without yielding, and other requests must get their turn.
    await nextTurn();
  }
}
