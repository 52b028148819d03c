import type { Call } from '../access/operation.ts';
import { DamagedDataError } from '../keys/cipher.ts';
import type { Page } from '../store/context/page-sealing.ts';
import type { OpenIndex } from './open-index.ts';

const MAX_ATTEMPTS = 3;

interface Chosen {
  hits: { key: number; version: number }[];
}

type WithPage<Hit> = Hit & { page: Page };

/**
 * Chooses pages from the index, then reads them as the caller, so that the store checks their
 * visibility a second time. If one has changed in between, the choice is made again.
 */
export async function readIndexed<Choice extends Chosen>(
  call: Call,
  open: OpenIndex,
  choose: () => Choice,
): Promise<Choice & { found: WithPage<Choice['hits'][number]>[] }> {
  for (let attempt = 1; ; attempt++) {
    const choice = choose();
    const keys = choice.hits.map(({ key }) => key);
    const pages = await readUndamaged(call, open, keys);
    const found = choice.hits.flatMap((hit) => {
      const page = pages.find(({ key, version }) => key === hit.key && version === hit.version);
      return page ? { ...hit, page } : [];
    });
    if (found.length === keys.length || attempt === MAX_ATTEMPTS) {
      return { ...choice, found };
    }
    await open.keeper.catchUp();
  }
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
