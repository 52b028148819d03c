import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

/** Ways in which real clients have failed against other servers. A test names those that it covers. */
const CASES = {
  A1: 'a callback with a private scheme',
  A2: 'a loopback callback on another port',
  A3: 'grant types that the server lacks',
  A4: 'confidential clients',
  A5: 'a metadata document with private_key_jwt',
  A6: 'empty fields in OAuth replies',
  A7: 'a registration that was pruned',
  A8: 'resource spelt differently, or missing',
  A9: 'unknown scopes',
  A10: 'a refresh token replayed by parallel windows',
  A11: 'form-action blocking the way back from consent',
  A12: 'Origin: null from our own forms',
  A13: 'redirects that re-post or lose the token',
  A14: 'a client that drops iss',
  A15: 'metadata at path-suffixed addresses',
  A16: 'clients that ignore step-up',
  A17: 'any Accept header',
  A18: 'Host and Origin behind a proxy',
  A19: 'a token that is issued and never used',
  A20: 'stale session ids, and GET',
  A21: 'two generations of the protocol',
  A22: 'schema features that hide tools',
  A23: 'schemas that break local grammars',
  A24: 'stringified and blank arguments',
  A25: 'clients that show one form of a result',
  A26: 'limits on tools and results',
  A27: 'annotations, search and fetch',
  A28: 'a slow start over stdio',
  A29: 'a corrupted stdio stream',
};

const TITLE_START =
  /(?:\bit|\btest|\bdescribe|\bonEachDatabase|\))\(\s*['"`]((?:[AB]\d+(?:, )?)+):/g;

function testFiles(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      return entry.name === 'node_modules' ? [] : testFiles(path);
    }
    return path.endsWith('.test.js') ? [path] : [];
  });
}

test('every field case has a test titled for it', () => {
  const titled = testFiles(fileURLToPath(new URL('..', import.meta.url)))
    .flatMap((file) => [...readFileSync(file, 'utf8').matchAll(TITLE_START)])
    .flatMap(([, names]) => names.split(', '));
  expect(Object.entries(CASES).filter(([name]) => !titled.includes(name))).toEqual([]);
});
