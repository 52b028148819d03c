import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { sha256Of } from '../../../keys/sha256.ts';
import { toUtcIfSet } from '../../../pcp/time.ts';
import { bytesOf, isHidden } from '../../import/content.ts';
import type { Format, IncomingPage } from '../../import/format.ts';
import { pathFor } from '../../import/paths.ts';
import { decodeText } from '../../import/text.ts';
import { eachFile, Unreadable } from '../../import/unreadable.ts';
import { openNested } from '../../source/open-source.ts';
import type { SourceFile } from '../../source/source.ts';
import { DocumentReader } from './reader.ts';
import type { Job, Reading } from './worker.ts';

type Kind = Job['kind'] | 'text';

export const DOCUMENTS: readonly Format[] = [
  documents('pdf', /\.pdf$/i),
  documents('docx', /\.docx$/i),
  documents('html', /\.x?html?$/i),
  documents('csv', /\.[ct]sv$/i),
  documents('text', /\.te?xt$/i),
];

function documents(kind: Kind, extension: RegExp): Format {
  return {
    name: kind,
    claim: async (files) => files.filter((file) => extension.test(file.name) && !isAside(file)),
    async *read(files) {
      const reader = new DocumentReader();
      try {
        yield* eachFile(files, async function* (file) {
          yield await readDocument(file, kind, reader);
        });
      } finally {
        await reader.close();
      }
    },
  };
}

/** Word keeps a `~$` file beside a document that is open. */
function isAside({ name }: SourceFile): boolean {
  return isHidden(name) || posix.basename(name).startsWith('~$');
}

async function readDocument(
  file: SourceFile,
  kind: Kind,
  reader: DocumentReader,
): Promise<IncomingPage> {
  const bytes = await bytesOf(file);
  if (kind === 'docx') {
    // It is a zip, and its parser would unpack one of any size.
    await (await openNested(file)).close();
  }
  const { text, title, note }: Reading =
    kind === 'text' ? { text: decodeText(bytes) } : await reader.read({ kind, bytes });
  if (text.trim() === '') {
    throw new Unreadable('has no text');
  }
  return {
    source: file.name,
    path: pathFor('documents', file.name),
    frontmatter: {
      title: (title || posix.parse(file.name).name).slice(0, 300).toWellFormed().normalize('NFC'),
      updated: toUtcIfSet(file.modified),
    },
    body: text.toWellFormed(),
    sha256: sha256Of(bytes),
    note,
    // The very bytes that were hashed, whatever happens to the file meanwhile.
    original: { name: file.name, open: () => Readable.from([bytes]) },
  };
}
