import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PcpError } from '../../src/pcp/errors.ts';
import { linesOf, parsePageFile } from '../../src/portability/archive/documents.ts';
import { parseFileKeys } from '../../src/portability/archive/file-keys.ts';
import { safeName } from '../../src/portability/source/entries.ts';
import { asFile, foreignArchive, page, tarOf, withArchive, zipOf } from './archives.js';

const SEEDED = { seed: 5, numRuns: 120, endOnFailure: true };

function damaged(bytes) {
  const place = fc.nat(bytes.length - 1);
  const edits = fc.array(fc.tuple(place, fc.nat(255)), { maxLength: 4 });
  return fc.tuple(edits, fc.oneof(fc.constant(bytes.length), place)).map(([changes, length]) => {
    const copy = Buffer.from(bytes);
    for (const [at, value] of changes) {
      copy[at] = value;
    }
    return copy.subarray(0, length);
  });
}

/** Undefined for a refusal in our own words. Any other failure is a fault. */
async function unlessRefused(work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof PcpError) || error.code === 'internal') {
      throw error;
    }
  }
}

const piecesOf = (...pieces) => fc.array(fc.constantFrom(...pieces)).map((drawn) => drawn.join(''));

it.for([
  ['zip', zipOf],
  ['tar', tarOf],
  ['tar.gz', async (files) => gzipSync(await tarOf(files))],
])('refuses a damaged %s, or reads from it what was put in', async ([, pack]) => {
  const file = asFile('');
  const property = fc.asyncProperty(damaged(await pack(foreignArchive())), async (bytes) => {
    writeFileSync(file, bytes);
    const read = await unlessRefused(() =>
      withArchive(file, {}, ({ pages }) => pages[0].file.read()),
    );
    expect([undefined, page('Apricots')]).toContain(read?.toString());
  });
  await fc.assert(property, SEEDED);
});

it('refuses a page file, or splits it without losing a byte', async () => {
  const yaml = piecesOf(
    'x_a: ',
    '&a ',
    '*a',
    '[',
    ']',
    '{',
    '}',
    '\n',
    '\r\n',
    '---',
    '!!binary ',
    '? ',
    '.inf',
    '1',
  );
  const files = fc.oneof(
    damaged(Buffer.from(page('Bödy\r\n---\n', 'tags: [a, "b"]\n'))),
    yaml.map((text) => Buffer.from(page('', `x_b: ${text}\n`))),
  );
  const property = fc.asyncProperty(files, async (bytes) => {
    const parsed = await unlessRefused(() => parsePageFile(bytes));
    if (parsed) {
      expect(Buffer.from(parsed.head + parsed.body)).toEqual(bytes);
      expect(() => JSON.stringify(parsed.frontmatter)).not.toThrow();
    }
  });
  await fc.assert(property, { ...SEEDED, numRuns: 600 });
});

it('finds the same lines wherever the chunks end', async () => {
  const property = fc.asyncProperty(
    fc.array(piecesOf('{', 'é', '\n', '\r', ' ')),
    async (chunks) => {
      const lines = [];
      for await (const line of linesOf(chunks.map((chunk) => Buffer.from(chunk)))) {
        lines.push(String(line));
      }
      expect(lines).toEqual(
        chunks
          .join('')
          .split('\n')
          .filter((line) => line.trim()),
      );
    },
  );
  await fc.assert(property, SEEDED);
});

it('lets through no name that leads out of the archive', async () => {
  const property = fc.asyncProperty(
    piecesOf('..', '.', '/', '\\', 'a', 'C:', '\0'),
    async (name) => {
      const safe = (await unlessRefused(() => safeName(name, false))) ?? 'refused';
      expect(safe).not.toMatch(/^\/|\\|(^|\/)\.\.(\/|$)/);
    },
  );
  await fc.assert(property, SEEDED);
});

it('reads keys, or refuses them without quoting them', () => {
  const property = fc.property(damaged(Buffer.from(`{"k":"${'ab'.repeat(32)}"}`)), (bytes) => {
    let keys = [];
    try {
      keys = parseFileKeys(String(bytes));
    } catch (error) {
      expect(error).toBeInstanceOf(PcpError);
      expect(error.message).not.toContain('abab');
    }
    expect(keys.filter(({ secret }) => secret.length !== 32)).toEqual([]);
  });
  fc.assert(property, SEEDED);
});
