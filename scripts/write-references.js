// Writes the pages that are made from the code, into docs/ or the folder that is given.
// Build first: `npm run docs` does both.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { commandReference } from './references/commands.js';
import { toolReference } from './references/tools.js';

const NOTICE = '<!-- Made from the code by `npm run docs`. Change the code, not this file. -->';

const folder = process.argv[2] ?? fileURLToPath(new URL('../docs', import.meta.url));

function write(name, blocks) {
  writeFileSync(join(folder, name), `${[NOTICE, ...blocks].join('\n\n')}\n`);
}

write('cli-reference.md', commandReference());
write('tool-reference.md', toolReference());
