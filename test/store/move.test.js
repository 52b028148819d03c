import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { rotateMasterKey } from '../../src/host/master-key.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { moveHost } from '../../src/store/move/move-host.ts';
import { startWithClient, stepsOf, Visitor } from '../oauth/flow.js';
import { exportedBy } from '../portability/archives.js';
import { commandAt, runCommand } from '../support/command.js';
import { ownerOf } from '../support/custody.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { connectOverHttp } from '../support/mcp-client.js';
import { postgresUrl } from '../support/parts.js';
import { emptyPlace, queryPostgres } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';

const QUIET = { settings: { HOLDALL_LOG: 'silent' } };

const emptyTarget = async () => (await emptyPlace('postgres')).HOLDALL_DATABASE_URL;

const tablesAt = (url) =>
  queryPostgres(url, 'SELECT tablename FROM pg_tables WHERE schemaname = current_schema()');

function move({ place }, url, progress = () => {}) {
  const sqliteFile = join(place.HOLDALL_DATA, 'holdall.db');
  return moveHost({ sqliteFile, postgresUrl: url, destination: 'postgres://db/new', progress });
}

const startOn = ({ place }, url) =>
  startHoldall({ place, settings: { HOLDALL_DATABASE_URL: url } });

describe.skipIf(!postgresUrl)('moving a host to PostgreSQL', () => {
  it('keeps tokens, accounts and every byte of an export, under either custody', async () => {
    const { holdall: old, client } = await startWithClient();
    const oauth = await client.connect();
    const team = await addContext(old, { custody: 'user' });
    const teamToken = await team.newToken();
    await team.asOwner(writePage, { path: 'plan', body: 'Only we can open this' });
    const { call, token } = await old.connect(EVERY_SCOPE);
    for (let page = 0; page < 6; page++) {
      await call('memory_write', { path: `big/${page}`, body: `${page} `.repeat(500_000) });
    }
    await call('memory_write', { path: 'notes/shed', body: 'Larch \\x00 🌲' });
    await call('memory_write', { path: 'notes/shed', body: 'boards', mode: 'append' });
    await call('profile_update', { patch: { name: 'Ada' } });
    const exportsOf = ({ host }) =>
      Promise.all(
        [host.firstContextId, team.id].map(async (id) => {
          const asOwner = async (operation) =>
            host.runner.run(await ownerOf(host, id), operation, {});
          return (await exportedBy({ asOwner })).files;
        }),
      );
    const before = await exportsOf(old);
    const url = await emptyTarget();

    await move(old, url);

    const moved = await startOn(old, url);
    for (const [at, files] of (await exportsOf(moved)).entries()) {
      // The log has gained the first export's own entries, and the manifest names the log's hash.
      const { 'manifest.json': _, 'audit/log.jsonl': log, ...rest } = before[at];
      expect(Object.keys(files)).toEqual(Object.keys(before[at]));
      expect(Object.keys(rest).filter((name) => !rest[name].equals(files[name]))).toEqual([]);
      expect(String(files['audit/log.jsonl']).startsWith(log)).toBe(true);
    }
    const refreshed = await stepsOf(moved, client).refresh(oauth);
    for (const each of [token, oauth.access_token, refreshed.body.access_token]) {
      const assistant = await connectOverHttp(moved.url, each);
      await assistant.call('memory_write', { path: 'notes/shed', body: 'more', mode: 'append' });
      expect((await assistant.call('memory_search', { query: 'larch' })).results).toHaveLength(1);
    }
    const member = await connectOverHttp(`${moved.origin}/c/team/mcp`, teamToken);
    expect((await member.call('memory_read', { path: 'plan' })).body).toBe('Only we can open this');
    const browser = new Visitor(moved.origin);
    await browser.signIn();
    expect(await browser.isSignedIn()).toBe(true);
  });

  it('loses no write that a server on the old folder acknowledged', async () => {
    const old = await startHoldall(QUIET);
    const { raw, call, token } = await old.connect();
    await call('memory_write', { path: 'first', body: 'Text' });
    const acknowledged = ['first'];
    async function writeUntilRefused() {
      for (;;) {
        const path = `page-${randomBytes(6).toString('hex')}`;
        const { isError, content } = await raw('memory_write', { path, body: path });
        if (isError) {
          return content[0].text;
        }
        acknowledged.push(path);
      }
    }
    const url = await emptyTarget();

    const [, ...refusals] = await Promise.all([
      move(old, url),
      writeUntilRefused(),
      writeUntilRefused(),
    ]);

    expect(refusals).toEqual(Array(2).fill(expect.stringMatching(/has moved.*--undo/)));
    expect(refusals.join()).not.toContain('db/new');
    await expect(rotateMasterKey(old.host.settings, old.host.store)).rejects.toThrow(/has moved/);
    await expect(move(old, await emptyTarget())).rejects.toThrow(/has moved/);
    const assistant = await connectOverHttp((await startOn(old, url)).url, token);
    expect((await assistant.call('memory_list')).total).toBe(acknowledged.length);
  });

  it('goes on counting after the highest position ever given', async () => {
    const old = await startHoldall();
    await old.newToken();
    await queryDirectly(
      old.place,
      "UPDATE sqlite_sequence SET seq = 900 WHERE name = 'audit_entries'",
    );
    const url = await emptyTarget();

    await move(old, url);

    await (await startOn(old, url)).newToken();
    const [{ max }] = await queryPostgres(url, 'SELECT max(position) FROM audit_entries');
    expect(Number(max)).toBe(901);
  });

  it.for([
    [
      /refused a row of access_tokens/,
      "INSERT INTO access_tokens VALUES ('x', 'gone', NULL, NULL)",
    ],
    [/copy of handles differs/, "INSERT INTO handles VALUES (x'41')"],
    [/did not make these tables: mine/, 'CREATE TABLE mine (text)'],
  ])('leaves both sides as they were after %s', async ([message, fault]) => {
    const old = await startHoldall();
    await queryDirectly(old.place, fault, { unchecked: true });
    const url = await emptyTarget();

    await expect(move(old, url)).rejects.toThrow(message);

    expect(await tablesAt(url)).toEqual([]);
    await (await old.connect()).call('memory_write', { path: 'still', body: 'Here' });
  });

  it('refuses a database that another host uses', async () => {
    const [old, other] = [await startHoldall(), await startHoldall({ database: 'postgres' })];
    await expect(move(old, other.place.HOLDALL_DATABASE_URL)).rejects.toThrow(/has tables/);
    await Promise.all([old.newToken(), other.newToken()]);
  });

  it('says what to do next and shows no secret, and can go back', async () => {
    const { place } = await startHoldall();
    const url = new URL(await emptyTarget());
    url.password ||= 'hunter2';
    const masterKey = readFileSync(join(place.HOLDALL_DATA, 'master.key'), 'utf8').trim();
    const holdall = commandAt(place);

    const { code, stdout, stderr } = await runCommand(place, ['migrate-to', url.href, '--yes']);
    const refusal = await holdall.fails('add', 'Too late');

    expect([code, stdout]).toEqual([0, '']);
    expect(stderr).toMatch(/HOLDALL_DATABASE_URL.*\n.*HOLDALL_MASTER_KEY.*master\.key/);
    expect(refusal).toMatch(new RegExp(`moved to .*${url.host}.*migrate-to --undo`));
    expect(stderr + refusal).not.toMatch(new RegExp(`:${url.password}@|${masterKey}`));
    const rotated = commandAt({ ...place, HOLDALL_MASTER_KEY: 'ab'.repeat(32) });
    expect(await rotated.fails('migrate-to', '--undo', '--yes')).toMatch(/not the one that sealed/);
    await expect(startHoldall({ place })).rejects.toThrow(/has moved/);
    await holdall.ok('migrate-to', '--undo', '--yes');
    await (await startHoldall({ place })).newToken();
  });
});
