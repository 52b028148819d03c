import { posix } from 'node:path';
import { sha256Of } from '../../../keys/sha256.ts';
import { without } from '../../../pcp/json.ts';
import { toUtcIfSet } from '../../../pcp/time.ts';
import { bytesOf } from '../../import/content.ts';
import type { Incoming } from '../../import/format.ts';
import { pathFor } from '../../import/paths.ts';
import { decodeText } from '../../import/text.ts';
import type { SourceFile } from '../../source/source.ts';
import { readFrontmatter } from '../markdown/loose-frontmatter.ts';
import { pageOf, timeIn } from '../records/page.ts';
import { headText } from '../records/utf8.ts';
import { lineOf, objectOf, paragraphs, tagsOf, textOf } from '../records/values.ts';

const INSTRUCTIONS = /(^|\/)(CLAUDE(\.local)?\.md|\.claude\/rules\/.+\.md)$/;
const TOPIC = /^---\s+name:.*^\s*type: *["']?(user|feedback|project|reference)\b/ms;
const SAMPLED_FILES = 5;

/** Files of instructions, and the Markdown in each memory folder. */
export async function memoryFilesAmong(files: readonly SourceFile[]): Promise<SourceFile[]> {
  const notes = files.filter(({ name }) => name.endsWith('.md'));
  const claimed = notes.filter(({ name }) => INSTRUCTIONS.test(name));
  for (const index of notes.filter(({ name }) => posix.basename(name) === 'MEMORY.md')) {
    const folder = posix.dirname(index.name);
    const topics = notes.filter(({ name }) => posix.dirname(name) === folder);
    // Other tools have a MEMORY.md too.
    if (posix.basename(folder) === 'memory' || (await holdsTopic(topics))) {
      claimed.push(...topics);
    }
  }
  return claimed;
}

async function holdsTopic(files: readonly SourceFile[]): Promise<boolean> {
  const sample = files.slice(0, SAMPLED_FILES);
  const heads = await Promise.all(sample.map((file) => headText(file, 4096)));
  return heads.some((head) => TOPIC.test(head));
}

export async function* readMemoryFile(file: SourceFile): AsyncGenerator<Incoming> {
  const bytes = await bytesOf(file);
  const { data, body } = readFrontmatter(decodeText(bytes));
  // Newer versions of Claude Code nest what older ones have at the top.
  const facts = { ...data, ...objectOf(data.metadata) };
  const name = file.name.replace(/^projects\//, '');
  const modified = toUtcIfSet(file.modified);
  const session = lineOf(facts.originSessionId);
  const isRule = INSTRUCTIONS.test(file.name) || facts.type === 'feedback';
  const page = pageOf(
    { source: file.name, record: {} },
    {
      path: pathFor('claude-code', name.replace(/\.md$/, '')),
      body: paragraphs(textOf(data.description), body.replace(/^\n+/, '')),
      frontmatter: {
        title: data.name ?? name,
        updated: timeIn(facts, 'modified') ?? modified,
        type: isRule ? 'procedural' : 'semantic',
        tags: tagsOf(facts.type),
        source: session && { session },
      },
      fields: without(data, ['name', 'description', 'type']),
    },
  );
  yield { ...page, sha256: sha256Of(bytes) };
}
