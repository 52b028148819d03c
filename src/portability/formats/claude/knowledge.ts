import type { JsonObject } from '../../../pcp/json.ts';
import { without } from '../../../pcp/json.ts';
import type { Incoming } from '../../import/format.ts';
import { pathFor } from '../../import/paths.ts';
import { invalid } from '../../import/unreadable.ts';
import type { Found } from '../records/json.ts';
import { type Draft, datesOf, pageOf, pathOfRecord } from '../records/page.ts';
import { objectOf, objectsOf, paragraphs, textOf } from '../records/values.ts';

const INFERRED = { basis: 'inferred' };

/** What Claude remembers: one text for the account, one for each project, and any memory files. */
export function* memoriesOf({ source, record }: Found): Generator<Incoming> {
  const texts = [
    { path: 'claude/memory', title: "Claude's memory", text: record.conversations_memory },
    ...Object.entries(objectOf(record.project_memories)).map(([project, text]) => ({
      path: pathFor('claude/projects', project, 'memory'),
      title: "Claude's memory of a project",
      text,
    })),
  ];
  for (const { path, title, text } of texts.filter(({ text }) => textOf(text).trim() !== '')) {
    const frontmatter = { title, type: 'semantic', source: INFERRED };
    yield pageOf({ source, record: { text } }, { path, body: textOf(text), frontmatter });
  }

  yield* eachItem(`${source}, memory file`, record.memory_files, (file) => {
    const name = textOf(file.path).replace(/^\/|\.md$/g, '');
    return {
      path: pathOfRecord('claude/memory', name, file),
      body: textOf(file.content),
      frontmatter: {
        title: name,
        type: 'semantic',
        ...datesOf(file, 'created_at', 'updated_at', INFERRED),
      },
    };
  });
}

/** A project's description and instructions, then each of its documents. */
export function* projectOf({ source, record }: Found): Generator<Incoming> {
  // Every account has this guide, which is nothing of the person's.
  if (record.is_starter_project === true) {
    return;
  }
  const { uuid, name, description, prompt_template } = record;
  const path = pathOfRecord('claude/projects', uuid, record);
  const instructions = textOf(prompt_template) && `## Instructions\n\n${textOf(prompt_template)}`;
  const draft = {
    path,
    id: uuid,
    body: paragraphs(textOf(description), instructions) || textOf(name) || 'Project',
    frontmatter: { title: name, ...datesOf(record, 'created_at', 'updated_at') },
  };
  yield pageOf({ source, record: without(record, ['docs']) }, draft);

  yield* eachItem(`${source}, document`, record.docs, (document) => ({
    path: pathOfRecord(`${path}/docs`, document.uuid ?? document.filename, document),
    id: document.uuid,
    body: textOf(document.content),
    frontmatter: {
      title: document.filename,
      relations: [{ rel: 'about', target: path }],
      ...datesOf(document, 'created_at', 'updated_at'),
    },
  }));
}

function eachItem(label: string, list: unknown, draft: (item: JsonObject) => Draft): Incoming[] {
  return objectsOf(list).map((record, index) => {
    const source = `${label} ${index + 1}`;
    try {
      return pageOf({ source, record }, draft(record));
    } catch (cause) {
      return invalid(source, cause);
    }
  });
}
