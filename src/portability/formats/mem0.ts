import { lifecycleSchema } from '../../pcp/frontmatter.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { without } from '../../pcp/json.ts';
import { bytesOf, isHidden } from '../import/content.ts';
import type { Format, Incoming, IncomingPage } from '../import/format.ts';
import { decodeText } from '../import/text.ts';
import { eachFile } from '../import/unreadable.ts';
import type { SourceFile } from '../source/source.ts';
import { addTo, type Edge, linksOf } from './records/edges.ts';
import { eachRecord, type Found, recordsIn, soundOnly } from './records/json.ts';
import { datesOf, pageOf, pathOfRecord, timeIn } from './records/page.ts';
import { filesShaped, hasAll } from './records/shape.ts';
import { headText } from './records/utf8.ts';
import { lineOf, tagsOf, textOf } from './records/values.ts';

const LISTS = ['results', 'memories'];

/** These have a place in the page, or mean nothing outside mem0. */
const TAKEN =
  'id memory categories created_at updated_at expiration_date run_id hash score structured_attributes';

const PLUGIN_HEAD = /^\s*---\s+id:.*\s+created_at:.*\s+type:.*\s+confidence:.*\s+branch:/;
const PLUGIN_BLOCK = /^---\n(id:.*\n(?:\w+:.*\n)+)---$/m;

/** What mem0's API and SDKs return when they list memories, one page of results to a file. */
export const mem0: Format = {
  name: 'mem0',
  claim: (files) =>
    filesShaped(files, (shape) =>
      ['', 'results.', 'memories.'].some((list) => hasAll(shape, `${list}id`, `${list}memory`)),
    ),
  async *read(files) {
    const replaced = new Map<string, Edge[]>();
    for (const file of files) {
      for await (const { record } of soundOnly(recordsIn(file, ...LISTS))) {
        if (textOf(record.replaced_by) && textOf(record.id)) {
          const edge = { type: 'supersedes', target: pathOf(record) };
          addTo(replaced, textOf(record.replaced_by), edge);
        }
      }
    }
    for (const file of files) {
      yield* eachRecord(recordsIn(file, ...LISTS), (found) => [
        memoryPage(found, replaced.get(textOf(found.record.id))),
      ]);
    }
  },
};

/** The Markdown file that mem0's plugin for coding agents exports: many memories in one. */
export const mem0Plugin: Format = {
  name: 'mem0',
  async claim(files) {
    const claimed: SourceFile[] = [];
    for (const file of files.filter(({ name }) => /\.md$/i.test(name) && !isHidden(name))) {
      if (PLUGIN_HEAD.test(await headText(file, 1024))) {
        claimed.push(file);
      }
    }
    return claimed;
  },
  read: (files) => eachFile(files, readBlocks),
};

async function* readBlocks(file: SourceFile): AsyncGenerator<Incoming> {
  const text = decodeText(await bytesOf(file));
  const [, ...pieces] = text.replace(/^[ \t]*---[ \t]*$/gm, '---').split(PLUGIN_BLOCK);
  const blocks: Found[] = [];
  for (let at = 0; at < pieces.length; at += 2) {
    // The values are not quoted, so this is no YAML.
    const lines = [...(pieces[at] ?? '').matchAll(/^(\w+):(.*)$/gm)];
    const keys = Object.fromEntries(lines.map(([, key, value]) => [key, plainValue(value)]));
    const categories = keys.categories?.split(',');
    const record = { ...keys, categories, memory: pieces[at + 1]?.trim() };
    blocks.push({ source: `${file.name}, memory ${blocks.length + 1}`, record });
  }
  yield* eachRecord(blocks, (found) => [memoryPage(found)]);
}

function plainValue(written = ''): string | undefined {
  return written.trim().replace(/^"(.*)"$/, '$1') || undefined;
}

function pathOf(record: JsonObject): string {
  return pathOfRecord('mem0', record.id, record);
}

/** As PCP's notes on interoperability map it. */
function memoryPage(found: Found, replaced: readonly Edge[] = []): IncomingPage {
  const { record } = found;
  const [user, agent] = [lineOf(record.user_id), lineOf(record.agent_id)];
  const source = {
    basis: record.synthesized ? 'inferred' : 'provided',
    principal: agent ? `agent:${agent}` : user && `human:${user}`,
    session: lineOf(record.run_id),
  };
  const lifecycle = lifecycleSchema.safeParse(record.lifecycle_state).data;
  const { frontmatter, note } = linksOf(replaced);
  return pageOf(found, {
    path: pathOf(record),
    id: record.id,
    body: textOf(record.memory),
    frontmatter: {
      ...frontmatter,
      ...datesOf(record, 'created_at', 'updated_at', source),
      type: 'semantic',
      tags: tagsOf(record.categories),
      lifecycle: record.replaced_by ? 'archived' : lifecycle,
      expires: timeIn(record, 'expiration_date'),
    },
    fields: without(record, TAKEN.split(' ')),
    note,
  });
}
