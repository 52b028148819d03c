import type { Call } from '../../access/operation.ts';
import { authorOf } from '../../memory/authors.ts';
import { writeNewPage } from '../../memory/new-page.ts';
import { checkMayChange, checkMayWriteIn } from '../../memory/permissions.ts';
import { refOf } from '../../memory/reference.ts';
import { renamed } from '../../memory/renamed.ts';
import { type Draft, updatePage } from '../../memory/save.ts';
import { signed } from '../../memory/write.ts';
import { type JsonObject, withoutAbsent } from '../../pcp/json.ts';
import { DEFAULT_PARTITION } from '../../pcp/names.ts';
import { isSensitive, partitionOf } from '../../pcp/page-summary.ts';
import { toUtc } from '../../pcp/time.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import { defaultTitle, pathOfNote } from '../formats/markdown/notes.ts';
import { renamedPath, suffixedPath } from '../import/paths.ts';
import { Unreadable } from '../import/unreadable.ts';
import { type Found, findByRef, type Selection } from './bucket.ts';
import type { Note } from './note.ts';
import type { Step } from './plan.ts';
import type { NoteFile } from './scan.ts';

export const CONFLICT = '-conflict-';

/** The pair's page after a step, and its conflict copy. */
export interface Stored {
  page?: Page;
  copy?: Page;
}

/** The bucket's half of a step, within one transaction. */
export class PageSteps {
  constructor(
    private readonly call: Call,
    private readonly records: ContextRecords,
    private readonly selection: Selection,
  ) {}

  async take({ file, found, draft, toPage, keepsCopy }: Step): Promise<Stored> {
    if (!found) {
      return { page: file?.note && (await this.#create(file, file.note)) };
    }
    await this.#checkUnchanged(found);
    const { page } = found;
    if (toPage === 'delete') {
      checkMayChange(this.call.caller, page.frontmatter);
      await this.records.pageChanges.moveToBin(page);
      return {};
    }
    const updated = draft ? await this.#update(found, draft) : page;
    const copy = keepsCopy && file?.note ? await this.#copy(file, file.note, updated) : undefined;
    return { page: updated, copy };
  }

  async #checkUnchanged({ page, isDeleted }: Found): Promise<void> {
    const now = await findByRef(this.records, refOf(page));
    if (
      now?.page.key !== page.key ||
      now.page.version !== page.version ||
      now.isDeleted !== isDeleted
    ) {
      throw new Unreadable('has a page that changed just now. The next sync takes it');
    }
  }

  async #update({ page, isDeleted }: Found, draft: Draft): Promise<Page> {
    const { call, records } = this;
    const path = await this.#freePath(draft.path, isDeleted ? undefined : page.path);
    const edited = signed(
      { ...draft, path: page.path },
      page,
      { mode: 'replace' },
      authorOf(call.caller),
    );
    return updatePage(call, records, page, path === page.path ? edited : renamed(edited, path));
  }

  /** A file that was copied from a page's file is derived from that page, and is erased with it. */
  async #create(file: NoteFile, note: Note): Promise<Page | undefined> {
    const original = note.id === undefined ? undefined : await findByRef(this.records, note.id);
    const path = pathOfNote(file.name);
    const { partition } = this.selection;
    return this.#add(path, file, note, {
      partition,
      ...(original && derivedFrom(note, original.page)),
    });
  }

  /** Its path follows from the text, so a sync that is repeated after a crash makes no second one. */
  async #copy(file: NoteFile, note: Note, of: Page): Promise<Page | undefined> {
    const path = suffixedPath(of.path, CONFLICT + file.sha256.slice(0, 8));
    const earlier = await this.records.pages.byPath(path);
    if (earlier?.body === note.body && earlier.frontmatter.x_import?.sha256 === file.sha256) {
      return undefined;
    }
    return this.#add(path, file, note, {
      partition: partitionOf(of.frontmatter),
      ...derivedFrom(note, of),
      ...(isSensitive(of.frontmatter) && { sensitivity: 'sensitive' }),
    });
  }

  async #add(wanted: string, file: NoteFile, note: Note, { partition, ...more }: JsonObject) {
    const { call, records } = this;
    checkMayWriteIn(call.caller, String(partition));
    const path = await this.#freePath(wanted);
    const x_import = { format: 'markdown', at: toUtc(call.now), sha256: file.sha256 };
    const supplied = withoutAbsent({
      title: defaultTitle(file.name, note.body),
      ...note.frontmatter,
      ...more,
      partition: partition === DEFAULT_PARTITION ? undefined : partition,
      x_import: path === wanted ? x_import : { ...x_import, path: wanted },
    });
    await writeNewPage(call, records, { path, body: note.body, supplied });
    return records.pages.byPath(path);
  }

  async #freePath(wanted: string, own?: string): Promise<string> {
    const isFree = async (path: string) =>
      path.toLowerCase() === own?.toLowerCase() || this.records.pageChanges.claimPath(path);
    let path = wanted;
    for (let number = 1; !(await isFree(path)); number++) {
      path = renamedPath(wanted, number);
    }
    return path;
  }
}

function derivedFrom({ frontmatter }: Note, { path }: Page): JsonObject {
  return { derived_from: [...new Set([frontmatter.derived_from ?? [], path].flat())] };
}
