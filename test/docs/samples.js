// What the examples take for granted.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startEnrolled } from '../oauth/flow.js';
import { startHoldall } from '../support/holdall.js';

const FILES = {
  'shed.md': '# The shed\n\nLarch boards, and a green roof.\n',
  'Notes/Garden.md': 'Sow the beans in May.\n',
  'Vault/Reading.md': 'A field guide to Atlantic birds.\n',
};

function writeFiles(home) {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
}

const A_PAGE = 'holdall add "Noor Khan is building a shed." --path projects/shed';

async function anAccount(place) {
  await (await startEnrolled({ place })).stop();
}

async function aNoisyAssistant(place) {
  const holdall = await startHoldall({ place });
  const assistant = await holdall.connect(undefined, { name: 'Noisy assistant' });
  await assistant.call('memory_write', { path: 'chatter', body: 'Said hello.' });
  await holdall.stop();
}

/** Commands, and what no command does. */
const NEEDS = {
  'docs/accounts.md': [anAccount],
  'docs/authorization.md': ['holdall token create "Claude Code"'],
  'docs/buckets.md': [
    A_PAGE,
    'holdall bucket create trip',
    'holdall add "The ferry leaves at nine." --bucket trip',
    aNoisyAssistant,
  ],
  'docs/connections.md': ['holdall connect claude-desktop'],
  'docs/consolidation.md': [A_PAGE],
  'docs/erasure.md': [A_PAGE],
  'docs/export.md': [A_PAGE],
  'docs/graph.md': ['holdall bucket create scratch'],
  'docs/import.md': ['holdall bucket create home'],
  'docs/restore.md': [
    `HOLDALL_DATA=elsewhere ${A_PAGE}`,
    'HOLDALL_DATA=elsewhere holdall export me.pcp.zip',
  ],
  'docs/single-sign-on.md': [anAccount, 'holdall context create acme --kind team --org Acme'],
  'docs/sync.md': [A_PAGE],
  'docs/teams.md': [anAccount],
};

export async function prepare(home, page) {
  writeFiles(home.folder);
  for (const need of NEEDS[page] ?? []) {
    await (typeof need === 'string' ? home.ok(need) : need(home.place));
  }
}
