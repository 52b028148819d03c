import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyMergePatch, changedPointers, isSameJson } from '../../src/pcp/merge-patch.ts';
import { coreProfileSchema, healthProfileSchema } from '../../src/pcp/profile-schemas.ts';
import { pcpSchemasFolder } from '../support/parts.js';
import { pcpValidator } from '../support/pcp-schemas.js';

const SEED = 7396;

const stray = fc.constantFrom(null, 7, true, 'other', [], ['x'], {}, { extra: 'x' }, [{}]);

/** Values that fit a part of PCP's own schema, but for a rare fault at any depth. */
function nearly(schema) {
  return fc.oneof({ weight: 24, arbitrary: fitting(schema) }, { weight: 1, arbitrary: stray });
}

function fitting(schema) {
  if (schema.enum) {
    return fc.constantFrom(...schema.enum);
  }
  if (schema.type === 'array') {
    return fc.array(nearly(schema.items), { maxLength: 2 });
  }
  if (schema.type === 'object') {
    const members = Object.entries(schema.properties).map(([name, part]) => [name, nearly(part)]);
    const requiredKeys = schema.required ?? [];
    const whole = fc.record(Object.fromEntries(members), { requiredKeys });
    const partial = fc.record(Object.fromEntries(members), { requiredKeys: [] });
    const widened = whole.map((value) => ({ ...value, extra: 'x' }));
    return fc.oneof({ weight: 20, arbitrary: whole }, partial, widened);
  }
  if (schema.format === 'date') {
    return fc.constantFrom('2024-02-29', '1999-12-31', '2023-02-29', '2024-2-9');
  }
  return schema.pattern
    ? fc.constantFrom('2026-03-01T09:30:00Z', '2026-03-01T09:30:00.5Z', '2026-03-01T09:30:00+01:00')
    : fc.string({ maxLength: 3 });
}

describe.skipIf(!pcpSchemasFolder)("our schemas against PCP's", () => {
  test.each([
    ['profile.core', coreProfileSchema],
    ['pcp.health', healthProfileSchema],
  ])('%s accepts and refuses the same documents', (name, ours) => {
    const theirs = pcpValidator(`${name}.schema.json`);
    const verdicts = { true: 0, false: 0 };
    fc.assert(
      fc.property(nearly(theirs.schema), (document) => {
        const isValid = theirs(document);
        verdicts[isValid]++;
        expect(ours.safeParse(document).success).toBe(isValid);
      }),
      { seed: SEED, numRuns: 3000 },
    );
    expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(300);
  });
});

describe('merge patches', () => {
  test.each([
    ['replaces and adds', { a: 1, b: 2 }, { a: 3, c: 4 }, { a: 3, b: 2, c: 4 }, ['/a', '/c']],
    ['deletes', { a: { b: 1, c: 2 } }, { a: { b: null }, d: null }, { a: { c: 2 } }, ['/a/b']],
    ['replaces an array whole', { a: [{ b: 1 }, 2] }, { a: [null] }, { a: [null] }, ['/a']],
    ['turns a value into an object', { a: 1 }, { a: { b: null } }, { a: {} }, ['/a']],
    ['escapes pointers', {}, { 'a/~b': 1 }, { 'a/~b': 1 }, ['/a~1~0b']],
    ['ignores inherited names', {}, { constructor: null }, {}, []],
    ['ignores the order of members', { a: [{ b: 1, c: 2 }] }, { a: [{ c: 2, b: 1 }] }, null, []],
  ])('%s', (_title, before, patch, after, changed) => {
    const result = applyMergePatch(before, patch);
    expect(result).toEqual(after ?? before);
    expect(changedPointers(before, result)).toEqual(changed);
  });

  test('a second application changes nothing, and none changes its input', () => {
    const object = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.jsonValue({ maxDepth: 2 }));
    fc.assert(
      fc.property(object, object, (target, patch) => {
        const original = JSON.stringify([target, patch]);
        const once = applyMergePatch(target, patch);
        expect(isSameJson(applyMergePatch(once, patch), once)).toBe(true);
        expect(JSON.stringify([target, patch])).toBe(original);
      }),
      { seed: SEED, numRuns: 300 },
    );
  });
});
