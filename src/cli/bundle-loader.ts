// Assistants start the command for every chat, and most of a start went into finding and compiling
// modules. So the build bundles them, and keeps V8's bytecode beside each bundle.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

const loaded = new Map<string, { exports: unknown }>();

export const bytecodeFileOf = (bundle: string): string => `${bundle}.bytecode`;

/** V8 ignores the bytecode of any other version of itself, and compiles the text instead. */
export function compileBundle(file: string): Script {
  const text = readFileSync(file, 'utf8');
  const bytecode = bytecodeFileOf(file);
  return new Script(`(function (exports, require, module, __filename) {${text}\n})`, {
    filename: file,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
}

/** Runs a CommonJS bundle once, and gives its exports. */
export function loadBundle(file: string): unknown {
  let module = loaded.get(file);
  if (!module) {
    module = { exports: {} };
    loaded.set(file, module);
    const requireOther = createRequire(file);
    const require = (name: string) =>
      name.startsWith('./') ? loadBundle(join(dirname(file), name)) : requireOther(name);
    compileBundle(file).runInThisContext()(module.exports, require, module, file);
  }
  return module.exports;
}
