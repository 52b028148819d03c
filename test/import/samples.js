import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { readPage } from '../../src/memory/read-page.ts';
import { exportTo } from '../../src/portability/export/direct.ts';
import { importPages } from '../../src/portability/import/import-pages.ts';
import { openImport } from '../../src/portability/import/open-import.ts';
import { readOriginal } from '../../src/portability/import/original.ts';
import { listMemory } from '../../src/search/list-pages.ts';
import { expectValidPcp } from '../support/pcp-schemas.js';
import { tempFolder } from '../support/places.js';

export function folderWith(files) {
  const folder = tempFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function manyNotes(count) {
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [`n${n}.md`, `Note ${n}`]));
}

export function zipOf(files, options) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) {
    zip.addBuffer(Buffer.from(content), name, options);
  }
  zip.end();
  return buffer(zip.outputStream);
}

/** One page with this text on it. Readers rebuild the table of offsets that it lacks. */
export function pdfOf(text) {
  const stream = text && `BT /F1 12 Tf 20 100 Td (${text}) Tj ET`;
  const font = '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]/Contents 4 0 R/Resources<</Font<</F1 ${font}>>>>>>`,
    `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
  ].map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`);
  return Buffer.from(`%PDF-1.4\n${objects.join('')}trailer\n<</Root 1 0 R>>\n%%EOF\n`);
}

/** With a `picture` it is not compressed, so each of its bytes adds one. */
export function docxOf(text, picture) {
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  const body = `<w:body><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:body>`;
  return zipOf(
    {
      '[Content_Types].xml': '<Types/>',
      'word/document.xml': `<w:document xmlns:w="${namespace}">${body}</w:document>`,
      ...(picture && { 'word/media/picture.bin': picture }),
    },
    { compress: !picture },
  );
}

/** `run` runs an operation as somebody, as a Holdall's `asOwner` does. */
export function importerFor(run) {
  async function from(path, options) {
    const contents = await openImport(path);
    const input = { ...options, contents: () => contents };
    const report = await run(importPages, input).finally(contents.close);
    expectValidPcp('export.manifest.schema.json#/$defs/import_report', report);
    return report;
  }

  async function archive(locks) {
    let zip;
    const bytes = async (chunks) => {
      zip = await buffer(chunks);
    };
    await run(exportTo({ format: 'zip', bytes }, locks));
    return join(folderWith({ 'archive.zip': zip }), 'archive.zip');
  }

  return {
    from,
    archive,
    files: (files, options) => from(folderWith(files), options),
    page: (path) => run(readPage, { path }),
    paths: async () => (await run(listMemory, { limit: 100 })).pages.map(({ path }) => path).sort(),
    original: async (path) => buffer((await run(readOriginal, { path })).content),
  };
}
