import { posix } from 'node:path';
import { sha256Of } from '../../../keys/sha256.ts';
import type { JsonObject } from '../../../pcp/json.ts';
import { dateOrTimeSchema, toUtcIfSet } from '../../../pcp/time.ts';
import { wikilinksIn } from '../../../pcp/wikilinks.ts';
import { bytesOf, headOf, isHidden } from '../../import/content.ts';
import type { Format, Incoming, IncomingPage } from '../../import/format.ts';
import { pathFor } from '../../import/paths.ts';
import { decodeText } from '../../import/text.ts';
import { eachFile } from '../../import/unreadable.ts';
import type { SourceFile } from '../../source/source.ts';
import { readFrontmatter } from './loose-frontmatter.ts';
import { mapFrontmatter, sourceAt } from './mapping.ts';
import { NoteNames } from './note-names.ts';

export const NOTE_EXTENSION = /\.(md|markdown)$/i;
const SAMPLED_FILES = 20;
/** What is left of a page's frontmatter. Further links stay in its text. */
const MAX_LINK_BYTES = 6000;

/** A folder of Markdown files, such as an Obsidian vault. */
export const markdown: Format = {
  name: 'markdown',
  claim: async (files) => notesAmong(files),
  read: (files) => readNotes(files, false),
};

/** Markdown whose notes have a `permalink` and a `type`, and whose links can have a type too. */
export const basicMemory: Format = {
  name: 'basic-memory',
  async claim(files) {
    const notes = notesAmong(files);
    const sample = notes.slice(0, SAMPLED_FILES);
    const heads = await Promise.all(sample.map((file) => headOf(file, 1024)));
    const marked = heads.filter(
      (head) => head.includes('\npermalink:') && head.includes('\ntype:'),
    );
    return marked.length * 2 >= sample.length ? notes : [];
  },
  read: (files) => readNotes(files, true),
};

function notesAmong(files: readonly SourceFile[]): SourceFile[] {
  return files.filter(({ name }) => NOTE_EXTENSION.test(name) && !isHidden(name));
}

async function* readNotes(
  files: readonly SourceFile[],
  isBasicMemory: boolean,
): AsyncGenerator<Incoming> {
  const names = new NoteNames();
  for (const file of files) {
    // A file that cannot be read is reported in the second pass.
    const note = await readNote(file, isBasicMemory).catch(() => undefined);
    if (note) {
      const stem = file.name.replace(NOTE_EXTENSION, '');
      const aliases = [note.frontmatter.title, note.fields?.aliases ?? []].flat().map(String);
      names.add(note.path, [stem, note.path, posix.basename(stem), ...aliases]);
    }
  }
  yield* eachFile(files, async function* (file) {
    const note = await readNote(file, isBasicMemory);
    const relations = relationsOf(note, names, isBasicMemory);
    yield relations.length > 0
      ? { ...note, frontmatter: { ...note.frontmatter, relations } }
      : note;
  });
}

async function readNote(file: SourceFile, isBasicMemory: boolean): Promise<IncomingPage> {
  const bytes = await bytesOf(file);
  const text = decodeText(bytes);
  const { data, body } = readFrontmatter(text);
  const { frontmatter, fields, notes } = mapFrontmatter(data);
  const stem = stemOf(file.name);
  const permalink = isBasicMemory && typeof data.permalink === 'string' ? data.permalink : '';
  const path = pathFor(permalink || stem);

  if (path === permalink) {
    delete fields.permalink;
  }
  frontmatter.title ??= defaultTitle(file.name, body, path);
  frontmatter.updated ??= toUtcIfSet(file.modified);
  frontmatter.source ??= sourceAt(dayInName(stem));
  if (isBasicMemory) {
    frontmatter.type ??= 'semantic';
  }
  return {
    source: file.name,
    path,
    frontmatter,
    body,
    sha256: sha256Of(bytes),
    fields: path === stem ? fields : { file: file.name, ...fields },
    note: text.trim() === '' ? 'is empty' : notes.join('. ') || undefined,
  };
}

/** A daily note or a meeting's minutes tell of the day that opens their name. */
function dayInName(stem: string): string | undefined {
  const day = /^\d{4}-\d\d-\d\d(?!\d)/.exec(posix.basename(stem))?.[0];
  return dateOrTimeSchema.safeParse(day).data;
}

function stemOf(name: string): string {
  return name.replace(NOTE_EXTENSION, '').normalize('NFC');
}

export function pathOfNote(name: string): string {
  return pathFor(stemOf(name));
}

/** In Obsidian a file's name is its title. Where the path keeps the name, a heading says more. */
export function defaultTitle(name: string, body: string, path = pathOfNote(name)): string {
  const stem = stemOf(name);
  const heading = path === stem ? /^\s*# +(\S.{0,250})$/my.exec(body)?.[1] : undefined;
  return heading?.trim() ?? posix.basename(stem).slice(0, 300).toWellFormed();
}

function relationsOf(note: IncomingPage, names: NoteNames, isBasicMemory: boolean): unknown[] {
  const stated = (note.frontmatter.relations ?? []) as JsonObject[];
  const relations = new Map(stated.map((relation) => [JSON.stringify(relation), relation]));
  let bytes = 0;
  for (const { name, type = 'links_to' } of wikilinksIn(note.body)) {
    const rel = isBasicMemory ? `x-bm:${type}` : 'holdall:links_to';
    const relation = { rel, target: names.pathOf(name) };
    const key = JSON.stringify(relation);
    if (relation.target !== note.path && !relations.has(key) && bytes < MAX_LINK_BYTES) {
      relations.set(key, relation);
      bytes += key.length;
    }
  }
  return [...relations.values()];
}
