import { DamagedDataError } from '../../keys/cipher.ts';

/** Stands for a row that cannot be unsealed, and so cannot be said to hold nothing. */
export const DAMAGED = 'damaged';

export type OrDamaged<T> = T | typeof DAMAGED;

/** For a walk over many rows, which one damaged row must not end. */
export async function orDamaged<T>(open: () => T | Promise<T>): Promise<OrDamaged<T>> {
  try {
    return await open();
  } catch (error) {
    if (error instanceof DamagedDataError) {
      return DAMAGED;
    }
    throw error;
  }
}

/** For a read that goes on without a damaged row. `holdall doctor` is what reports it. */
export function unlessDamaged<T>(open: () => T): T | undefined {
  try {
    return open();
  } catch (error) {
    if (error instanceof DamagedDataError) {
      return undefined;
    }
    throw error;
  }
}

interface Pageable<Row> {
  limit(count: number): { offset(count: number): { execute(): Promise<Row[]> } };
}

/** What `open` makes of the first `limit` rows that it accepts. Fewer still means that no more follow. */
export async function firstSound<Row, T>(
  query: Pageable<Row>,
  limit: number,
  open: (row: Row) => T | undefined,
): Promise<T[]> {
  const found: T[] = [];
  for (let offset = 0; found.length < limit; ) {
    const wanted = limit - found.length;
    const rows = await query.limit(wanted).offset(offset).execute();
    found.push(...rows.flatMap((row) => unlessDamaged(() => open(row)) ?? []));
    if (rows.length < wanted) {
      break;
    }
    offset += wanted;
  }
  return found;
}

/** For a walk that reports damage. It passes over the rows for which `open` gives nothing. */
export async function* openEach<Row, T>(
  rows: AsyncIterable<Row> | Iterable<Row>,
  open: (row: Row) => T | undefined,
): AsyncGenerator<OrDamaged<T>> {
  for await (const row of rows) {
    const opened = await orDamaged(() => open(row));
    if (opened !== undefined) {
      yield opened;
    }
  }
}
