import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { toUtc } from '../../../pcp/time.ts';
import { bytesOf, isHidden, sha256Of } from '../../import/content.ts';
import type { Format, IncomingPage } from '../../import/format.ts';
import { pathFor } from '../../import/paths.ts';
import { decodeText } from '../../import/text.ts';
import { eachFile, Unreadable } from '../../import/unreadable.ts';
import type { SourceFile } from '../../source/source.ts';

type Extract = (bytes: Buffer, file: SourceFile) => Promise<{ text: string; title?: string }>;

// The libraries are large, so each is loaded when its first file is met.
export const DOCUMENTS: readonly Format[] = [
  documents('pdf', /\.pdf$/i, async (bytes) => (await import('./pdf.ts')).readPdf(bytes)),
  documents('docx', /\.docx$/i, async (...read) => (await import('./docx.ts')).readDocx(...read)),
  documents('html', /\.x?html?$/i, async (bytes) => (await import('./html.ts')).readHtml(bytes)),
  documents('csv', /\.[ct]sv$/i, async (bytes) => (await import('./csv.ts')).readCsv(bytes)),
  documents('text', /\.te?xt$/i, async (bytes) => ({ text: decodeText(bytes) })),
];

function documents(name: string, extension: RegExp, extract: Extract): Format {
  return {
    name,
    claim: async (files) => files.filter((file) => extension.test(file.name) && !isAside(file)),
    read: (files) =>
      eachFile(files, async function* (file) {
        yield await readDocument(file, extract);
      }),
  };
}

/** Word keeps a `~$` file beside a document that is open. */
function isAside({ name }: SourceFile): boolean {
  return isHidden(name) || posix.basename(name).startsWith('~$');
}

async function readDocument(file: SourceFile, extract: Extract): Promise<IncomingPage> {
  const bytes = await bytesOf(file);
  const { text, title } = await extract(bytes, file);
  if (text.trim() === '') {
    throw new Unreadable('has no text');
  }
  return {
    source: file.name,
    path: pathFor('documents', file.name),
    frontmatter: {
      title: (title || posix.parse(file.name).name).slice(0, 300).toWellFormed().normalize('NFC'),
      updated: file.modified === undefined ? undefined : toUtc(file.modified),
    },
    body: text.toWellFormed(),
    sha256: sha256Of(bytes),
    // The very bytes that were hashed, whatever happens to the file meanwhile.
    original: { name: file.name, open: () => Readable.from([bytes]) },
  };
}
