import { isUtf8 } from 'node:buffer';
import { Readable } from 'node:stream';
import { asDamage, quoted, unsafeEntry } from './faults.ts';
import type { SourceFile } from './source.ts';

const LITTER = /(^|\/)(__MACOSX\/|(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)$)/;

export function decodeName(raw: Buffer): string {
  return isUtf8(raw) ? raw.toString() : raw.toString('latin1');
}

/** PCP §8.7.1: an entry's name without a leading `./` or a folder's last slash, if it is safe. */
export function safeName(given: string, isFolder: boolean): string {
  if (/^(\/|[A-Za-z]:\/)/.test(given)) {
    throw unsafeEntry(given, 'is an absolute path');
  }
  if (given.includes('\\') || given.includes('\0')) {
    throw unsafeEntry(given, 'has a backslash or a NUL in its name');
  }
  const relative = given.replace(/^(\.\/)+/, '');
  const name = isFolder ? relative.replace(/\/$/, '') : relative;
  const isRoot = isFolder && (name === '' || name === '.');
  if (!isRoot && name.split('/').some((part) => ['', '.', '..'].includes(part))) {
    throw unsafeEntry(given, 'has an empty, "." or ".." part in its path');
  }
  return name;
}

/** Sorted, without litter or a wrapper folder. Refuses a name that comes twice. */
export function tidy(found: readonly SourceFile[]): SourceFile[] {
  const files = found.filter(({ name }) => !LITTER.test(name));
  files.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  const repeated = files.find(({ name }, at) => name === files[at - 1]?.name);
  if (repeated) {
    throw unsafeEntry(repeated.name, 'is in it twice');
  }
  const wrapper = /^[^/]+\//.exec(files[0]?.name ?? '')?.[0];
  if (wrapper && files.every(({ name }) => name.startsWith(wrapper))) {
    return files.map((file) => ({ ...file, name: file.name.slice(wrapper.length), wrapper }));
  }
  return files;
}

/** A file whose stream fails as soon as it differs from the size that was declared. */
export function sizedFile(
  facts: Omit<SourceFile, 'open'>,
  content: () => AsyncIterable<Buffer>,
): SourceFile {
  async function* checked(): AsyncGenerator<Buffer> {
    let size = 0;
    try {
      for await (const chunk of content()) {
        size += chunk.length;
        if (size > facts.bytes) {
          throw unsafeEntry(facts.name, 'is larger than it claims to be');
        }
        yield chunk;
      }
    } catch (error) {
      throw asDamage(quoted(facts.name), error);
    }
    if (size < facts.bytes) {
      throw asDamage(quoted(facts.name));
    }
  }
  return { ...facts, open: () => Readable.from(checked(), { objectMode: false }) };
}
