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
