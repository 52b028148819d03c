import type { ContextRecords } from '../../store/context/context-records.ts';
import { pathOfNote } from '../formats/markdown/notes.ts';
import { sha256Of } from '../import/content.ts';
import type { Pair } from './pairs.ts';

/** `alike`: the file holds what was erased, but nothing shows that it came from a sync. */
export type Erasure = 'erased' | 'alike';

/** Which pairs hold an erased page, an erased version of a page, or a copy of one. */
export async function findErased(
  records: ContextRecords,
  pairs: readonly Pair[],
): Promise<Map<Pair, Erasure>> {
  const erased = new Map<Pair, Erasure>();
  const copied = new Set<string | undefined>();
  for (const pair of pairs) {
    if (await isBaseErased(records, pair)) {
      erased.set(pair, 'erased');
      copied.add(pair.entry?.sha256).add(pair.file?.sha256);
    }
  }

  const { erasures } = records;
  for (const pair of pairs) {
    const { entry, file, found } = pair;
    if (!file?.note || erased.has(pair) || (entry && found)) {
      continue;
    }
    const { id, body } = file.note;
    // Every blank note is like every other.
    const isStray = !entry && body !== found?.page.body && body.trim() !== '';
    const remains = { sha256s: [file.sha256], path: pathOfNote(file.name), body };
    if (id && id !== found?.page.frontmatter.id && (await erasures.isBuried({ sha256s: [], id }))) {
      erased.set(pair, 'erased');
    } else if (isStray && (copied.has(file.sha256) || (await erasures.isBuried(remains)))) {
      erased.set(pair, copied.has(file.sha256) ? 'erased' : 'alike');
    }
  }
  return erased;
}

async function isBaseErased(
  { erasures }: ContextRecords,
  { entry, found }: Pair,
): Promise<boolean> {
  const current = found && sha256Of(found.page.head + found.page.body);
  if (!entry || current === entry.page_sha256) {
    return false;
  }
  return erasures.isBuried({ sha256s: [entry.page_sha256] });
}
