import type { Call } from '../../access/operation.ts';
import { reasonToHide } from '../../memory/new-page.ts';
import { type Draft, isUnchanged } from '../../memory/save.ts';
import { importHashesOf } from '../../pcp/import-hashes.ts';
import { isPastExpiry, isSensitive } from '../../pcp/page-summary.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import { pathOfNote } from '../formats/markdown/notes.ts';
import { type Found, isSelected, type Selection } from './bucket.ts';
import type { Erasure } from './erased.ts';
import { fileTextOf, merge, says, withNote } from './note.ts';
import type { Pair } from './pairs.ts';
import { type NoteFile, withItsNote } from './scan.ts';

/** What to do about one pair. The bucket changes first, so that a file's text is safe before it goes. */
export interface Step extends Pair {
  toPage?: 'create' | 'update' | 'delete';
  /** For `update`. */
  draft?: Draft;
  /** The file's text becomes a page of its own. */
  keepsCopy?: boolean;
  toFile?: 'write' | 'remove' | 'withdraw' | 'erase';
  movesFile?: boolean;
  /** Why nothing can be done. */
  problem?: string;
  needsConfirmation?: boolean;
}

export async function planStep(
  call: Call,
  root: string,
  selection: Selection,
  pair: Pair,
  erasure: Erasure | undefined,
): Promise<Step> {
  const { entry, file, found } = pair;
  const isWanted = found && !found.isDeleted && isSelected(selection, found.page);
  if (erasure && file) {
    return { ...pair, toFile: 'erase', needsConfirmation: erasure === 'alike' };
  }
  if (!file) {
    const isAsSynced = entry?.updated === found?.page.frontmatter.updated;
    const change: Step = isAsSynced ? { toPage: 'delete' } : { toFile: 'write' };
    return isWanted ? { ...pair, ...change } : pair;
  }
  const problem = file.problem ?? objectionTo(call, selection, file, found);
  if (problem) {
    return { ...pair, problem };
  }
  if (found) {
    const base = await baseOf(call, pair);
    if (!base && !file.note) {
      // After a backup was put back, the file may hold the only copy of a later text.
      return planStep(call, root, selection, { ...pair, file: withItsNote(root, file) }, erasure);
    }
    return { ...pair, ...reconcile(selection, { entry, file, found }, base) };
  }
  return file.note ? { ...pair, toPage: 'create' } : { ...pair, toFile: 'remove' };
}

/** Storing such a file would make it vanish from the folder, unasked. */
function objectionTo(
  { now }: Call,
  selection: Selection,
  { name, note }: NoteFile,
  found: Found | undefined,
): string | undefined {
  if (!note) {
    return undefined;
  }
  const { frontmatter, body } = note;
  if (isPastExpiry(frontmatter, now)) {
    return 'has expired. Change its expires, or delete it';
  }
  if (found || selection.sensitive || frontmatter.sensitivity === 'normal') {
    return undefined;
  }
  const reason = isSensitive(frontmatter)
    ? 'it says so'
    : reasonToHide(pathOfNote(name), body, frontmatter);
  return reason && `is sensitive, because ${reason}. Add --sensitive, or state sensitivity: normal`;
}

/** The state of the page that the file started from, if that is known. */
async function baseOf({ records }: Call, { entry, file, found }: Pair): Promise<Page | undefined> {
  if (!found || !file) {
    return undefined;
  }
  const { page } = found;
  if (entry) {
    const isCurrent = entry.updated === page.frontmatter.updated;
    return isCurrent ? page : records.versions.stamped(page, entry.updated);
  }
  const first = (await records.versions.numbered(page, 1)) ?? page;
  return importHashesOf(first.frontmatter).includes(file.sha256) ? first : undefined;
}

function reconcile(
  selection: Selection,
  { entry, file, found }: Pair & { file: NoteFile; found: Found },
  base: Page | undefined,
): Step {
  const { page, isDeleted } = found;
  const { name, note } = file;
  const isRenamed = entry !== undefined && entry.name !== name;
  const isEdited = note !== undefined && !says(note, name, base ?? page);

  if (!isSelected(selection, page)) {
    return { keepsCopy: isEdited && !says(note, name, page), toFile: 'withdraw' };
  }
  if (isDeleted && entry && !isEdited && !isRenamed) {
    return { toFile: 'remove' };
  }

  const movesFile = entry !== undefined && base !== undefined && base.path !== page.path;
  const path = isRenamed && !movesFile ? pathOfNote(name) : page.path;
  const merged = note ? merge(base, withNote(base ?? page, note, name, entry?.name), page) : page;
  const draft = { ...(merged ?? page), path };
  const update: Step = isDeleted || !isUnchanged(page, draft) ? { toPage: 'update', draft } : {};
  if (!selection.sensitive && isSensitive(draft.frontmatter)) {
    return { ...update, toFile: 'withdraw' };
  }
  const isCurrent = note ? says(note, name, draft) : base && fileTextOf(base) === fileTextOf(draft);
  return { ...update, movesFile, keepsCopy: !merged, toFile: isCurrent ? undefined : 'write' };
}
