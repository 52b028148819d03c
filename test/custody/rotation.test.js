import { copyFileSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { convertToUserCustody } from '../../src/custody/convert.ts';
import { beginRotation, finishRotation } from '../../src/custody/rotate.ts';
import { rotateMasterKey } from '../../src/host/master-key.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { SEALED_TABLES } from '../../src/store/keys/sealed-rows.ts';
import { statusWith } from '../oauth/flow.js';
import { runCommand } from '../support/command.js';
import { convert, SECRETS } from '../support/custody.js';
import { CANARY, fill, note } from '../support/every-table.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { recoverableText } from '../support/recovery.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import { keyIdsInUse } from './thief.js';

const declared = async ({ origin }) =>
  (await (await fetch(`${origin}/mcp/.well-known/pcp.json`)).json()).encryption.key_custody;

async function expectWhole(holdall) {
  const { call } = await holdall.connect(EVERY_SCOPE);
  expect((await call('memory_search', { query: 'second' })).results).toHaveLength(1);
  expect((await call('memory_read', { path: `${CANARY}/0`, version: 1 })).body).toContain('First');
  expect(JSON.stringify(await call('profile_get', { namespaces: ['pcp.health'] }))).toContain(
    CANARY,
  );
  expect((await call('review_list')).items[0].path).toBe('idea');
}

/** Lets `count` transactions commit, and fails every later one, as a dead process would. */
function dieAfter({ store }, count) {
  const writeContext = store.writeContext.bind(store);
  let left = count;
  store.writeContext = (...args) =>
    left-- > 0 ? writeContext(...args) : Promise.reject(new Error('dead'));
  return () => {
    store.writeContext = writeContext;
  };
}

onEachDatabase('rotation', (database) => {
  const start = () => startHoldall({ database, settings: { HOLDALL_LOG: 'silent' } });

  it('converts in steps that can each be the last, and declares it only after all', async () => {
    const holdall = await start();
    await fill(holdall);
    const before = await holdall.newToken();
    expect(await recoverableText(holdall.place)).toContain(CANARY);
    const tables = Object.keys(await keyIdsInUse(holdall.place));
    expect([...tables, 'index_vectors'].sort()).toEqual(SEALED_TABLES.toSorted());

    await holdall.asOwner(convertToUserCustody, SECRETS);
    let outcome;
    let deaths = -1;
    // Two commits a run: its entry in the access log, and one step.
    for (; !outcome; deaths++) {
      expect(await declared(holdall)).toBe('host');
      const revive = dieAfter(holdall.host, 2);
      outcome = await holdall.asOwner(finishRotation).catch(() => undefined);
      revive();
      await expectWhole(holdall);
    }

    expect([deaths > tables.length, outcome.damaged, await declared(holdall)]).toEqual([
      true,
      0,
      'user',
    ]);
    expect(new Set(Object.values(await keyIdsInUse(holdall.place)).flat())).toEqual(
      new Set([5, 6]),
    );
    expect(await queryDirectly(holdall.place, 'SELECT purpose FROM context_keys')).toEqual([
      { purpose: 'metadata' },
    ]);
    expect(await recoverableText(holdall.place)).not.toContain(CANARY);
    expect(await statusWith(holdall.url, before)).toBe(401);
  });

  it.each(['host', 'user'])(
    'under %s custody loses no write that is made meanwhile',
    async (custody) => {
      const holdall = await start();
      await fill(holdall);
      await (custody === 'user' && convert(holdall));
      const old = Math.max(...Object.values(await keyIdsInUse(holdall.place)).flat());
      const { call } = await (await startHoldall({ place: holdall.place })).connect();

      await holdall.asOwner(beginRotation);
      const { store } = holdall.host;
      const writeContext = store.writeContext.bind(store);
      let edits = 0;
      store.writeContext = async (...args) => {
        await call('memory_write', {
          path: `${CANARY}/5`,
          mode: 'append',
          body: `Edit ${++edits}`,
        });
        return writeContext(...args);
      };
      await holdall.asOwner(finishRotation);
      store.writeContext = writeContext;

      const page = await call('memory_read', { path: `${CANARY}/5` });
      expect(page.body.match(/Edit/g)).toHaveLength(edits);
      expect(Math.min(...Object.values(await keyIdsInUse(holdall.place)).flat())).toBeGreaterThan(
        old,
      );
      await expectWhole(holdall);
    },
  );

  it('keeps the master key in force when a second rotation of it overlaps and dies', async () => {
    const holdall = await start();
    const { settings, store } = holdall.host;
    await holdall.asOwner(writePage, note('one', 'One'));
    const writeHostAlone = store.writeHostAlone.bind(store);
    const dying = (work) =>
      writeHostAlone(async (records) => {
        await work(records);
        throw new Error('dead');
      });
    store.writeHostAlone = async (work) => {
      store.writeHostAlone = writeHostAlone;
      await writeHostAlone(work);
      await expect(rotateMasterKey(settings, { writeHostAlone: dying })).rejects.toThrow('dead');
    };
    await rotateMasterKey(settings, store);

    const { call } = await (await startHoldall({ place: holdall.place })).connect();
    expect((await call('memory_read', { path: 'one' })).body).toBe('One');
  });

  it('counts a damaged row, and goes on', async () => {
    const holdall = await start();
    await holdall.asOwner(writePage, note('one', 'One'));
    await holdall.asOwner(writePage, note('two', 'Two'));
    await queryDirectly(holdall.place, 'UPDATE pages SET version = 9 WHERE key = 1');
    await holdall.asOwner(beginRotation);
    expect(await holdall.asOwner(finishRotation)).toMatchObject({ resealed: 1, damaged: 1 });
  });

  it('replaces the master key under a running server, and survives a stop before the rename', async () => {
    const holdall = await start();
    const file = join(holdall.place.HOLDALL_DATA, 'master.key');
    await holdall.asOwner(writePage, note('one', 'One'));
    const old = readFileSync(file, 'utf8');
    copyFileSync(file, `${file}.old`);

    const { host } = await startHoldall({ place: holdall.place });
    await rotateMasterKey(host.settings, host.store);
    await (await addContext(holdall)).asOwner(writePage, note('two', 'Two'));
    await expect(
      startHoldall({ place: holdall.place, settings: { HOLDALL_MASTER_KEY: old } }),
    ).rejects.toThrow('not the one');

    renameSync(file, `${file}.next`);
    renameSync(`${file}.old`, file);
    const restarted = await startHoldall({ place: holdall.place });
    await rotateMasterKey(restarted.host.settings, restarted.host.store);
    const { call } = await (await startHoldall({ place: holdall.place })).connect();
    expect((await call('memory_read', { path: 'one' })).body).toBe('One');
  });
});

it('says when the command only finished a rotation that was begun earlier', async () => {
  const holdall = await startHoldall();
  await holdall.asOwner(beginRotation);
  const { stderr } = await runCommand(holdall.place, ['keys', 'rotate']);
  expect(stderr).toContain('finished an earlier rotation');
});
