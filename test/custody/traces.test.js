// PCP §9.1.3 U2 to U4, against a real server with the real model.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { profileScope } from '../../src/pcp/scopes.ts';
import { registerExtension } from '../../src/profile/extensions.ts';
import { textToEmbed } from '../../src/search/text/passages.ts';
import { quantize } from '../../src/search/vectors/vector-table.ts';
import { spawnServe } from '../support/command.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { connectOverHttp } from '../support/mcp-client.js';
import { modelsFolder } from '../support/parts.js';
import { onEachDatabase, tempFolder } from '../support/places.js';
import { encodingsOf } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import { allThatTheHostOpens } from './thief.js';

const settings = { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder, HOLDALL_LOG: 'debug' };
const PETS = 'example.pets';
const SCOPES = [
  ...EVERY_SCOPE,
  'erase:write',
  'export:read',
  ...['read', 'write'].map((access) => profileScope(PETS, access)),
];
/** The second lies in a context under `host` custody, to show that each look can find one. */
const [CANARY, CONTROL] = ['zqxjkvwpcanary', 'wpvkjxqzcontrol'];

const pageAbout = (word) => ({
  path: `${word}/path`,
  body: `${word} is afraid of thunder.`,
  frontmatter: { title: word, tags: [word] },
});

async function use({ call, fail }, word) {
  await call('memory_write', pageAbout(word));
  for (let n = 0; n < 9; n++) {
    await call('memory_write', { path: `${word}/${n}`, body: `${word} ${n}` });
  }
  await call('profile_update', { patch: { name: word } });
  await call('profile_update', { namespace: PETS, patch: { [word]: word } });
  await fail('memory_write', { path: `${word}!`, body: word });
  await call('context_brief');
  await call('memory_list');
  await call('erase_request', { subject: word });
  await call('export_create');
  await call('memory_read', { path: `${word}/path` });
  expect(await call('memory_search', { query: `${word} storm` })).toMatchObject({ mode: 'hybrid' });
}

async function serveBoth(database, more) {
  const holdall = await startHoldall({ database, settings, custody: 'user' });
  const other = await addContext(holdall, { kind: 'personal', custody: 'host' });
  for (const [{ asOwner }, word] of [
    [holdall, CANARY],
    [other, CONTROL],
  ]) {
    const schema = { type: 'object', properties: { [word]: { type: 'string', pattern: word } } };
    await asOwner(registerExtension, { namespace: PETS, schema });
  }
  const server = await spawnServe({ ...holdall.place, HOLDALL_PASSPHRASE: '', ...more });
  const otherToken = await other.newToken(undefined, { scopes: SCOPES });
  await use(await connectOverHttp(`${server.origin}/c/team/mcp`, otherToken), CONTROL);
  const token = await holdall.newToken(SCOPES);
  await use(await connectOverHttp(server.url, token), CANARY);
  return { holdall, server, token };
}

onEachDatabase('a holder of the database, the master key and the logs', (database) => {
  it.skipIf(!modelsFolder)('recovers no text, path or embedding', async () => {
    const { holdall, server } = await serveBoth(database);
    const { stdout, stderr } = await server.stop();
    const loot = Buffer.concat([await allThatTheHostOpens(holdall), Buffer.from(stdout + stderr)]);

    async function tracesOf(word) {
      const { body, path } = pageAbout(word);
      const [vector] = await holdall.host.embedder.embedPassages([textToEmbed(word, body)]);
      const forms = {
        text: encodingsOf(word),
        path: encodingsOf(path),
        embedding: [vector, quantize(vector).values].map(({ buffer }) =>
          Buffer.from(buffer, 0, 32),
        ),
      };
      return Object.keys(forms).filter((name) => forms[name].some((form) => loot.includes(form)));
    }
    expect(await tracesOf(CONTROL)).toEqual(['text', 'path', 'embedding']);
    expect(await tracesOf(CANARY)).toEqual([]);
  });
});

it.skipIf(!modelsFolder || process.platform === 'win32')(
  "leaves no text and no token in the server's heap or the model's",
  async () => {
    const HEAP_FOLDER = tempFolder();
    // Or a new buffer could show memory that was freed, which nobody promises to wipe.
    const NODE_OPTIONS = `--zero-fill-buffers --import=${new URL('heap-probe.js', import.meta.url)}`;
    const { server, token } = await serveBoth('sqlite', { HEAP_FOLDER, NODE_OPTIONS });
    server.child.kill('SIGUSR2');
    await server.printed(/Heaps written/, 'stderr');

    const [main, worker] = ['main', 'worker'].map((name) => readFileSync(join(HEAP_FOLDER, name)));
    const found = (heap, ...texts) => texts.filter((text) => heap.includes(text.slice(0, -2)));
    expect(found(main, CONTROL, CANARY, token)).toEqual([CONTROL]);
    // The first is a word of the model's vocabulary.
    expect(found(worker, 'thunder', CONTROL, CANARY)).toEqual(['thunder']);
  },
);

it('leaves no token after a request that runs no operation, and no text after a glance', async () => {
  const { host, newToken } = await startHoldall({ custody: 'user' });
  const token = await newToken();
  async function leftovers() {
    await nextTurn();
    return RegExp.input + Buffer.from(Buffer.allocUnsafe(1).buffer);
  }

  const caller = await host.gate.byToken(token);
  expect(await leftovers()).not.toContain(token);

  await host.runner.glance(caller, async () => /./.test(Buffer.from(CANARY)));
  expect(await leftovers()).not.toContain(CANARY);
});
