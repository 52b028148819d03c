import { expect, it } from 'vitest';
import { REQUIREMENTS } from '../../src/conformance/requirements.ts';
import { faultsIn, readEvidence } from './evidence.js';

const IDS = REQUIREMENTS.map(({ id }) => id);

it("ties each of PCP's requirements to evidence that exists", () => {
  expect(new Set(IDS).size).toBe(197);
  expect(faultsIn(readEvidence(), IDS)).toEqual([]);
});

const file = 'test/requirements/evidence.test.js';
const name = "ties each of PCP's requirements to evidence that exists";
const SOUND = { tests: [{ file, name }], docs: ['docs/architecture.md#one-request'] };
const only = (entry) => ({ MEM: { 'MEM-01': entry } });

it.each([SOUND, { not_applicable: 'We offer no such thing.' }])('accepts %j', (entry) => {
  expect(faultsIn(only(entry), ['MEM-01'])).toEqual([]);
});

it.each([
  ['MEM-01: has no entry', {}],
  ['MEM-01: has no evidence', only(null)],
  ['MEM-01: has no evidence', only({ tests: [], reading: 'A reading proves nothing.' })],
  ['MEM-99: is no requirement', { MEM: { 'MEM-01': SOUND, 'MEM-99': SOUND } }],
  ['MEM-01: is no requirement of TOOL', { ...only(SOUND), TOOL: { 'MEM-01': SOUND } }],
  ['is malformed', only({ ...SOUND, test: [] })],
  ['is malformed', only({ docs: ['docs/architecture.md'] })],
  ['no "ties each"', only({ tests: [{ file, name: 'ties each' }] })],
  ['no "vitest"', only({ tests: [{ file, name: 'vitest' }] })],
  ['in test/gone.test.js', only({ tests: [{ file: 'test/gone.test.js', name }] })],
  ['no section', only({ docs: ['docs/architecture.md#one'] })],
  ['no section', only({ docs: ['docs/gone.md#one-request'] })],
])('finds the fault "%s" (%#)', (fault, evidence) => {
  expect(faultsIn(evidence, ['MEM-01'])).toEqual([expect.stringContaining(fault)]);
});
