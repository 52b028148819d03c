import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { compileBundle, loadBundle, saveBytecode } from '../../src/cli/bundle-loader.ts';
import { tempFolder } from '../support/places.js';

function bundleWithBytecode() {
  const file = join(tempFolder(), 'bundle.cjs');
  writeFileSync(file, "exports.word = 'first';");
  saveBytecode(file, compileBundle(file));
  return { file, bytecodeFile: `${file}.bytecode`, bytecode: readFileSync(`${file}.bytecode`) };
}

/** V8 says true or false only of bytecode that it was given. */
const reachesV8 = (file) => compileBundle(file).cachedDataRejected !== undefined;

describe("a bundle's bytecode", () => {
  it('is used while it is whole', () => {
    expect(compileBundle(bundleWithBytecode().file).cachedDataRejected).toBe(false);
  });

  it('is taken by V8 for every bundle of this build', () => {
    const folder = fileURLToPath(new URL('../../dist/cli/bundles', import.meta.url));
    const bundles = readdirSync(folder).filter((name) => name.endsWith('.cjs'));
    const isTaken = (name) => compileBundle(join(folder, name)).cachedDataRejected === false;
    expect(bundles).toContain('start.cjs');
    expect(bundles.filter((name) => !isTaken(name))).toEqual([]);
  });

  it('never reaches V8 once it is cut short or altered, wherever', () => {
    const { file, bytecodeFile, bytecode } = bundleWithBytecode();
    for (let at = 0; at < bytecode.length; at += 7) {
      for (const damaged of [bytecode.subarray(0, at), bytecode.with(at, bytecode[at] ^ 1)]) {
        writeFileSync(bytecodeFile, damaged);
        expect(reachesV8(file), `byte ${at}`).toBe(false);
      }
    }
    expect(loadBundle(file)).toEqual({ word: 'first' });
  });

  it('gives way to a changed text of the same length', () => {
    const { file } = bundleWithBytecode();
    writeFileSync(file, "exports.word = 'other';");
    expect(reachesV8(file)).toBe(false);
    expect(loadBundle(file)).toEqual({ word: 'other' });
  });
});
