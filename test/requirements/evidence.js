// Reads FAMILY.yaml, in which each of PCP's requirement ids is tied to what shows that we meet it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { anchorsIn } from '../docs/pages.js';

const HERE = new URL('./', import.meta.url);
const ROOT = new URL('../../', import.meta.url);

const text = z.string().trim().min(1);

const entrySchema = z.strictObject({
  tests: z.array(z.strictObject({ file: text.startsWith('test/'), name: text })).default([]),
  docs: z.array(text.regex(/^[^#]+\.md#[^#]+$/)).default([]),
  not_applicable: text.optional(),
  /** Where we differ from the text, or had to interpret it. It is no evidence by itself. */
  reading: text.optional(),
});

const familyOf = (id) => id.split('-')[0];

/** Each family's entries by id, as written. */
export function readEvidence() {
  const names = readdirSync(HERE).filter((name) => name.endsWith('.yaml'));
  const entriesIn = (name) => parse(readFileSync(new URL(name, HERE), 'utf8'));
  return Object.fromEntries(names.map((name) => [basename(name, '.yaml'), entriesIn(name)]));
}

/** One line for each thing that keeps `evidence` from covering exactly `ids`. */
export function faultsIn(evidence, ids) {
  const faults = ids
    .filter((id) => evidence[familyOf(id)]?.[id] === undefined)
    .map((id) => `${id}: has no entry in ${familyOf(id)}.yaml`);
  for (const [family, entries] of Object.entries(evidence)) {
    for (const [id, entry] of Object.entries(entries)) {
      const isKnown = ids.includes(id) && familyOf(id) === family;
      const found = isKnown ? faultsOfEntry(entry) : [`is no requirement of ${family}`];
      faults.push(...found.map((fault) => `${id}: ${fault}`));
    }
  }
  return faults;
}

function faultsOfEntry(written) {
  const { data: entry, error } = entrySchema.safeParse(written ?? {});
  if (error) {
    return error.issues.map(({ path, message }) => `${path.join('.')} is malformed: ${message}`);
  }
  const { tests, docs, not_applicable } = entry;
  if (tests.length === 0 && docs.length === 0 && !not_applicable) {
    return ['has no evidence'];
  }
  return [
    ...tests.filter((test) => !hasTest(test)).map(({ file, name }) => `no "${name}" in ${file}`),
    ...docs.filter((link) => !hasSection(link)).map((link) => `no section ${link}`),
  ];
}

function contentOf(path) {
  const url = new URL(path, ROOT);
  return existsSync(url) ? readFileSync(url, 'utf8') : '';
}

/** A string that a call starts with, and that a function or its options follow. */
const TITLE = /(?<!\.skip|\.todo|describe)\(\s*(['"`])((?:\\.|(?!\1).)+)\1,\s*(?:async|\(|\{)/g;

function hasTest({ file, name }) {
  return [...contentOf(file).matchAll(TITLE)].some(([, , title]) => title === name);
}

function hasSection(link) {
  const [path, anchor] = link.split('#');
  return anchorsIn(contentOf(path)).includes(anchor);
}
