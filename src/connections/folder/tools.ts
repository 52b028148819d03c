import { z } from 'zod';
import type { Call } from '../../access/operation.ts';
import type { Access } from '../../pcp/connections.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { MAX_RESULT_BYTES } from '../../pcp/limits.ts';
import { itemsWithin, startWithin, textSize } from '../../pcp/text-size.ts';
import { toUtc } from '../../pcp/time.ts';
import { queryTermsOf } from '../../search/text/terms.ts';
import type { Connection } from '../../store/context/connection-shapes.ts';
import { noSuchNote, readNoteFile, textOf, versionOf } from './note-file.ts';
import { type FolderIndexes, textIfReadable } from './note-index.ts';
import { folded, notePathSchema, notePaths } from './paths.ts';
import { bestPassage, rankNotes } from './rank-notes.ts';
import { writeNote } from './write-note.ts';

const MAX_QUERY_TERMS = 64;

interface Visit {
  call: Call;
  connection: Connection;
  root: string;
  folders: FolderIndexes;
  signal: AbortSignal;
}

export interface NoteTool<Input = unknown, Output extends object = object> {
  verb: string;
  title: string;
  description: string;
  access: Access;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  run(input: Input, visit: Visit): Promise<NoInfer<Output>>;
}

function defineNoteTool<Input, Output extends object>(tool: NoteTool<Input, Output>): NoteTool {
  return tool;
}

/** The first of `items` that fit in one result. */
function fitting<Item>(items: Item[]): Item[] {
  return itemsWithin(items, MAX_RESULT_BYTES, (item) => textSize(JSON.stringify(item)));
}

const search = defineNoteTool({
  verb: 'search',
  title: 'Search notes',
  description:
    "Call this to find something in the user's own Markdown notes, which are not in memory. " +
    'It matches words in names and text, and gives the best passage of each note.',
  access: 'read',
  input: z.object({
    query: z.string().trim().min(1).max(2000).describe('Plain words'),
    limit: z.int().min(1).max(50).default(10),
  }),
  output: z.object({
    results: z.array(z.object({ path: z.string(), text: z.string(), score: z.number() })),
    unreadable: z.int().optional().describe('How many notes could not be searched'),
  }),
  async run({ query, limit }, { call, connection, root, folders }) {
    const notes = await folders.notesOf(call.caller.context, connection, root);
    const { matches, weights } = rankNotes(notes, queryTermsOf(query).slice(0, MAX_QUERY_TERMS));
    const results = [];
    for (const { path, score } of matches.slice(0, limit)) {
      const text = bestPassage((await textIfReadable(root, path)) ?? '', weights);
      results.push({ path, text, score: Number(score.toPrecision(4)) });
    }
    const unreadable = notes.filter(({ counts }) => counts === undefined).length || undefined;
    return withoutAbsent({ results: fitting(results), unreadable });
  },
});

const read = defineNoteTool({
  verb: 'read',
  title: 'Read a note',
  description:
    "Call this for the whole of one of the user's Markdown notes. If the answer has next_offset, " +
    'call again with that as offset for the rest.',
  access: 'read',
  input: z.object({ path: notePathSchema, offset: z.int().min(0).default(0) }),
  output: z.object({
    path: z.string(),
    text: z.string(),
    version: z.string(),
    updated: z.string(),
    next_offset: z.int().optional(),
  }),
  async run({ path, offset }, { root }) {
    const file = await readNoteFile(root, path);
    if (!file) {
      throw noSuchNote();
    }
    const rest = textOf(file).slice(offset).toWellFormed();
    const text = startWithin(rest, MAX_RESULT_BYTES);
    return withoutAbsent({
      path,
      text,
      version: versionOf(file.bytes),
      updated: toUtc(file.stats.mtimeMs),
      next_offset: text.length < rest.length ? offset + text.length : undefined,
    });
  },
});

const list = defineNoteTool({
  verb: 'list',
  title: 'List notes',
  description:
    'Call this to see which Markdown notes the user has, in order of their paths. If the answer ' +
    'has next_offset, call again with that as offset for more.',
  access: 'read',
  input: z.object({
    prefix: z
      .string()
      .max(1000)
      .default('')
      .describe('Only paths that start so, such as projects/'),
    limit: z.int().min(1).max(1000).default(200),
    offset: z.int().min(0).default(0),
  }),
  output: z.object({ paths: z.array(z.string()), total: z.int(), next_offset: z.int().optional() }),
  async run({ prefix, limit, offset }, { root }) {
    const all = (await notePaths(root)).filter((path) => folded(path).startsWith(folded(prefix)));
    const paths = fitting(all.slice(offset, offset + limit));
    const end = offset + paths.length;
    return { paths, total: all.length, ...(end < all.length && { next_offset: end }) };
  },
});

const write = defineNoteTool({
  verb: 'write',
  title: 'Write a note',
  description:
    "Call this to create one of the user's Markdown notes, or to add to one with append. To " +
    'replace a note, read all of it first and give its version as expected_version.',
  access: 'write',
  input: z.object({
    path: notePathSchema,
    text: z.string().refine((text) => !text.includes('\0'), 'must not hold a NUL'),
    append: z.boolean().default(false),
    expected_version: z.string().max(100).optional(),
  }),
  output: z.object({ path: z.string(), version: z.string(), created: z.boolean() }),
  run: (change, { root, signal }) => writeNote(root, change, signal),
});

export function noteToolsOf({ source }: Connection): NoteTool[] {
  return source.type === 'folder'
    ? [search, read, list, ...(source.isWritable ? [write] : [])]
    : [];
}
