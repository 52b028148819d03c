import { join } from 'node:path';
import { expect, it } from 'vitest';
import { beginRotation, finishRotation } from '../../src/custody/rotate.ts';
import { openHost } from '../../src/host/host.ts';
import { rotateMasterKey } from '../../src/host/master-key.ts';
import { MasterKey } from '../../src/keys/master-key.ts';
import { newClient, startEnrolled, statusWith } from '../oauth/flow.js';
import { ownerOf } from '../support/custody.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { withFault } from './driver.js';
import { newScene, startQuietly, sweeper, WORD } from './scene.js';
import { isCommit } from './sweep.js';

const ROTATION = { inSteps: true, announcement: 'key.rotate', entry: 'key.finish_rotation' };

async function rotating(holdall, custody) {
  const { id, write, call, asOwner, ready } = await newScene(holdall, custody);
  await write('jam', `Boil the ${WORD}.`);
  await write('jam', 'Add sugar.', { mode: 'append' });
  await call('profile_update', { patch: { name: 'Ada' } });
  const keyIds = async () => (await ownerOf(holdall.host, id)).keys.all().map((key) => key.id);
  const old = await keyIds();

  const scene = await ready(() => asOwner(beginRotation).then(() => asOwner(finishRotation)));
  const oldKeysLeft = async () => (await keyIds()).filter((keyId) => old.includes(keyId));
  return {
    ...scene,
    observe: async () => ({ ...(await scene.observe()), oldKeys: await oldKeysLeft() }),
  };
}

async function rotatingMasterKey(holdall) {
  const { settings, store } = holdall.host;
  const { id, write, ready } = await newScene(holdall);
  await write('jam', `Boil the ${WORD}.`);
  const inFile = () => MasterKey.read(join(settings.dataFolder, 'master.key')).fingerprint;
  const old = inFile();

  const scene = await ready(() => rotateMasterKey(settings, store));
  async function observe() {
    const state = await scene.observe();
    const restarted = await openHost(settings);
    const { keys } = await ownerOf(restarted, id).finally(restarted.close);
    return { ...state, keysAfterRestart: keys.all().length, hasOldKey: inFile() === old };
  }
  return { ...scene, observe };
}

async function refreshing(holdall) {
  const client = await newClient(holdall, { client_name: 'Codex' });
  const tokens = await client.connect();
  const count = async () =>
    (
      await queryDirectly(
        holdall.place,
        `SELECT (SELECT count(*) FROM access_tokens) AS access,
                (SELECT count(*) FROM oauth_credentials) AS refresh,
                (SELECT count(spent_at) FROM oauth_credentials) AS spent,
                (SELECT count(*) FROM key_slots) AS slots,
                (SELECT count(*) FROM audit_entries
                 WHERE entry LIKE '%"grant.refresh"%"outcome":"ok"%') AS entries`,
      )
    )[0];
  const before = await count();
  const statuses = [];
  let latest = tokens;

  async function act() {
    const { status, body } = await client.refresh(tokens);
    statuses.push(status);
    if (status !== 200) {
      throw new Error(`Refused with ${status}`);
    }
    latest = body;
  }

  /** Nobody can list tokens, so these are counted in the database, with their audit entries. */
  async function observe() {
    // Such an answer makes a client throw its tokens away.
    expect(statuses.filter((status) => status >= 400 && status < 500)).toEqual([]);
    const added = Object.entries(await count()).map(([name, now]) => [name, now - before[name]]);
    const status = await statusWith(holdall.url, latest.access_token);
    return { ...Object.fromEntries(added), status };
  }
  return { act, observe };
}

onEachDatabase('a failing statement', (database) => {
  const test = sweeper(database);

  test('in a rotation', ROTATION, rotating);
  test('in a rotation under user custody', ROTATION, (holdall) => rotating(holdall, 'user'));
  test('in a rotation of the master key', { inSteps: true }, rotatingMasterKey);

  sweeper(database, startEnrolled)('in a refresh', { doubt: /503/ }, refreshing);

  it('leaves a token with the grace good when the commit that spends it is cut off', async () => {
    const holdall = await startQuietly(database, startEnrolled);
    const { statements } = await withFault({}, (await refreshing(holdall)).act);
    const { act, observe } = await refreshing(holdall);

    const nth = statements.findLastIndex(isCommit) + 1;
    expect((await withFault({ nth, fault: 'abrupt' }, act)).error.message).toMatch(/with 50[03]/);
    await act();
    expect((await observe()).status).toBe(200);
  });
});
