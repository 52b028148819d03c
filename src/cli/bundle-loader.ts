// Assistants start the command for every chat, and most of a start went into finding and compiling
// modules. So the build bundles them, and keeps V8's bytecode beside each bundle.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** By file. */
export const loaded = new Map<string, { exports: unknown; script: Script }>();

const RUNTIME = JSON.stringify([process.platform, process.arch, process.versions]);
const CHECKSUM_BYTES = 4;

const bytecodeFileOf = (bundle: string): string => `${bundle}.bytecode`;

/** V8 checks only its version and the text's length, and crashes on bytecode that is damaged. */
function checksumOf(text: Buffer, bytecode: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(bytecode, crc32(text, crc32(RUNTIME))));
  return checksum;
}

export function saveBytecode(file: string, script: Script): void {
  const bytecode = script.createCachedData();
  const checksum = checksumOf(readFileSync(file), bytecode);
  writeFileSync(bytecodeFileOf(file), Buffer.concat([bytecode, checksum]));
}

/** Undefined unless it is whole, and was made of this text by this Node. */
function savedBytecode(file: string, text: Buffer): Buffer | undefined {
  if (!existsSync(bytecodeFileOf(file))) {
    return undefined;
  }
  const saved = readFileSync(bytecodeFileOf(file));
  const bytecode = saved.subarray(0, -CHECKSUM_BYTES);
  return checksumOf(text, bytecode).equals(saved.subarray(-CHECKSUM_BYTES)) ? bytecode : undefined;
}

export function compileBundle(file: string): Script {
  const text = readFileSync(file);
  return new Script(`(function (exports, require, module, __filename) {${text}\n})`, {
    filename: file,
    cachedData: savedBytecode(file, text),
  });
}

/** Runs a CommonJS bundle once, and gives its exports. */
export function loadBundle(file: string): unknown {
  let module = loaded.get(file);
  if (!module) {
    module = { exports: {}, script: compileBundle(file) };
    loaded.set(file, module);
    const requireOther = createRequire(file);
    const require = (name: string) =>
      name.startsWith('./') ? loadBundle(join(dirname(file), name)) : requireOther(name);
    module.script.runInThisContext()(module.exports, require, module, file);
  }
  return module.exports;
}
