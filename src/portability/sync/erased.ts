import type { ContextRecords } from '../../store/context/context-records.ts';
import { sha256OfPage } from '../erasure/tombstones.ts';
import { pathOfNote } from '../formats/markdown/notes.ts';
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

  for (const pair of pairs.filter((one) => !erased.has(one))) {
    const erasure = await erasureOfText(records, pair, copied);
    if (erasure) {
      erased.set(pair, erasure);
    }
  }
  return erased;
}

/** An editor or a backup can bring an erased text back, as a new file or over a synced one. */
async function erasureOfText(
  { erasures }: ContextRecords,
  { entry, file, found }: Pair,
  copied: ReadonlySet<string | undefined>,
): Promise<Erasure | undefined> {
  if (!file?.note) {
    return undefined;
  }
  const { id, body } = file.note;
  // A synced copy keeps its original's id, and its page may have been spared on purpose.
  const hasOtherId = id && id !== found?.page.frontmatter.id && !(entry && found);
  if (hasOtherId && (await erasures.isBuried({ sha256s: [], id }))) {
    return 'erased';
  }
  // Every blank note is like every other.
  if (body === found?.page.body || body.trim() === '') {
    return undefined;
  }
  if (copied.has(file.sha256)) {
    return 'erased';
  }
  const remains = { sha256s: [file.sha256], path: pathOfNote(file.name), body };
  return (await erasures.isBuried(remains)) ? 'alike' : undefined;
}

async function isBaseErased(
  { erasures }: ContextRecords,
  { entry, found }: Pair,
): Promise<boolean> {
  const current = found && sha256OfPage(found.page);
  if (!entry || current === entry.page_sha256) {
    return false;
  }
  return erasures.isBuried({ sha256s: [entry.page_sha256] });
}
