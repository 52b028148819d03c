import type { Call } from '../access/operation.ts';
import { DamagedDataError } from '../keys/cipher.ts';
import type { Page } from '../store/context/page-sealing.ts';
import type { OpenIndex } from './open-index.ts';

const MAX_ATTEMPTS = 3;

export interface Chosen {
  hits: { key: number; version: number }[];
}

export type Found<Choice extends Chosen> = Choice & {
  found: (Choice['hits'][number] & { page: Page })[];
};

/**
 * Chooses pages from the index, then reads them as the caller, so that the store checks their
 * visibility a second time. If one has changed in between, the choice is made again.
 */
export async function readIndexed<Choice extends Chosen>(
  call: Call,
  open: OpenIndex,
  choose: () => Choice,
): Promise<Found<Choice>> {
  for (let attempt = 1; ; attempt++) {
    const choice = choose();
    const keys = choice.hits.map(({ key }) => key);
    const pages = await readUndamaged(call, open, keys);
    const found = withPages(choice.hits, pages);
    if (found.length === keys.length || attempt === MAX_ATTEMPTS) {
      return { ...choice, found };
    }
    await open.keeper.catchUp();
  }
}

export function withPages<Hit extends Chosen['hits'][number]>(
  hits: readonly Hit[],
  pages: readonly Page[],
): (Hit & { page: Page })[] {
  return hits.flatMap((hit) => {
    const page = pages.find(({ key, version }) => key === hit.key && version === hit.version);
    return page ? { ...hit, page } : [];
  });
}

async function readUndamaged(call: Call, open: OpenIndex, keys: number[]): Promise<Page[]> {
  try {
    return await call.records.pages.byKeys(keys);
  } catch (error) {
    if (!(error instanceof DamagedDataError)) {
      throw error;
    }
    const [only, ...others] = keys;
    if (only !== undefined && others.length === 0) {
      open.keeper.dropDamaged(only);
      return [];
    }
    return (await Promise.all(keys.map((key) => readUndamaged(call, open, [key])))).flat();
  }
}
