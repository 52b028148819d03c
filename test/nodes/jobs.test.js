import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { beginRotation, finishRotation } from '../../src/custody/rotate.ts';
import { workInBackground } from '../../src/host/background.ts';
import { backlogDuty } from '../../src/host/backlog.ts';
import { sweepContexts } from '../../src/host/retention.ts';
import { MINUTE } from '../../src/pcp/time.ts';
import { createContext } from '../../src/people/contexts.ts';
import { exportWithoutKeys } from '../../src/portability/export/without-keys.ts';
import { migrate } from '../../src/store/database/migrate.ts';
import { openPostgres } from '../../src/store/database/postgres.ts';
import { MIGRATIONS } from '../../src/store/migrations/index.ts';
import { intercepting } from '../faults/driver.js';
import { convert } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { startModelServer } from '../support/model-server.js';
import { postgresUrl } from '../support/parts.js';
import { queryDirectly } from '../support/stored-data.js';
import { PATIENTLY } from './load.js';
import { logOf, sharedSettings, spawnNode } from './nodes.js';

const hasSwept = (node) => logOf(node).some(({ duty }) => duty === 'sweep none');

/** One round of each job. */
const workOnce = ({ host }) => workInBackground(host, Promise.resolve());

describe.skipIf(!postgresUrl)('background jobs', () => {
  it('go to one of the nodes that upgraded together, and to the next when it dies', async () => {
    const place = await sharedSettings({ HOLDALL_LOG: 'info' });
    const older = await openPostgres(place.HOLDALL_DATABASE_URL);
    await migrate(older, MIGRATIONS.slice(0, 10), 0);
    onTestFinished(() => older.scrub().finally(() => older.close()));

    const nodes = await Promise.all([spawnNode(place), spawnNode(place)]);
    expect(nodes.flatMap(logOf).filter(({ backup }) => backup)).toHaveLength(1);
    const holder = await vi.waitUntil(() => nodes.find(hasSwept), PATIENTLY);
    const other = nodes.find((node) => node !== holder);
    const { store } = (await startHoldall({ place, settings: { HOLDALL_LOG: 'warn' } })).host;
    const isFree = () => store.underLease('sweep none', async () => true);
    expect([hasSwept(other), await isFree()]).toEqual([false, undefined]);

    await holder.stop('SIGKILL');
    await vi.waitUntil(() => hasSwept(other), PATIENTLY);

    expect((await other.stop()).code).toBe(0);
    expect(await isFree()).toBe(true);
  });

  it('refuse a rotation that another node is finishing', async () => {
    const place = await sharedSettings();
    const [here, there] = await Promise.all([startHoldall({ place }), startHoldall({ place })]);
    await here.asOwner(beginRotation);

    await there.host.store.underLease(`${there.host.firstContextId} rotation`, () =>
      expect(here.asOwner(finishRotation)).rejects.toMatchObject({ code: 'conflict' }),
    );

    expect(await here.asOwner(finishRotation)).toMatchObject({ damaged: 0 });
  });

  it('give a context one export without keys at a time', async () => {
    const place = await sharedSettings();
    const [here, there] = await Promise.all([startHoldall({ place }), startHoldall({ place })]);
    await convert(here);
    const { gate, runner, store, firstContextId } = here.host;
    const locked = await gate.asOperator(await store.host.contexts.byId(firstContextId));
    const exporting = () => runner.run(locked, exportWithoutKeys, {});

    await there.host.store.underLease(`${firstContextId} export without keys`, () =>
      expect(exporting()).rejects.toThrow('still being written'),
    );

    expect((await exporting()).bytes).toBeGreaterThan(0);
  });

  it('refuse a job beyond the twentieth for what it is, and serve other calls', async () => {
    const holdall = await startHoldall({ place: await sharedSettings() });
    const { store } = holdall.host;
    await holdall.asOwner(beginRotation);
    const holding = (count, work) =>
      count === 0 ? work() : store.underLease(`job ${count}`, () => holding(count - 1, work));

    await holding(20, async () => {
      await expect(holdall.asOwner(finishRotation)).rejects.toMatchObject({ code: 'rate_limited' });
      await (await holdall.connect()).call('memory_write', { path: 'a', body: 'Served' });
    });

    expect(await holdall.asOwner(finishRotation)).toMatchObject({ damaged: 0 });
  });

  it('get a sound connection after the last job could not give its lease back', async () => {
    const { store } = (await startHoldall({ place: await sharedSettings() })).host;
    const job = () => store.underLease('job', async () => 'done');

    await intercepting((text) => (text === 'ROLLBACK' ? 'once' : undefined), job);

    expect(await job()).toBe('done');
  });

  it('open no context that has nothing to sweep', async () => {
    const { host, clock, connect, place } = await startHoldall({ place: await sharedSettings() });
    await createContext(host, { handle: 'quiet' });
    const frontmatter = { title: 'Brief', expires: new Date(clock() + MINUTE).toISOString() };
    const { call } = await connect();
    await call('memory_write', { path: 'brief', body: 'Soon gone', frontmatter });
    clock.advance(2 * MINUTE);
    const opened = vi.spyOn(host.gate, 'asService');

    await sweepContexts(host);
    await sweepContexts(host);

    expect(opened.mock.calls.map(([{ handle }]) => handle)).toEqual(['me']);
    expect(await queryDirectly(place, 'SELECT 1 FROM pages WHERE sealed IS NOT NULL')).toEqual([]);
  });

  it('embed, once, what a dead node had begun, and then leave it alone', async () => {
    const model = await startModelServer(({ input }) => ({
      data: input.map((_, index) => ({ index, embedding: [1, 0] })),
    }));
    const place = await sharedSettings();
    const writer = await startHoldall({ place });
    await (await writer.connect()).call('memory_write', { path: 'left', body: 'Left behind' });
    const settings = {
      HOLDALL_EMBEDDER: 'any',
      HOLDALL_EMBEDDER_URL: model.url,
      HOLDALL_EMBEDDER_DIMENSIONS: '2',
    };
    const { host, clock } = await startHoldall({ place, settings });
    const { id } = host.embedder.model;
    const lease = `'${host.firstContextId}', '${id}', 'dead', ${clock() + 10 * MINUTE}`;
    await queryDirectly(place, `INSERT INTO index_leases VALUES (${lease})`);
    const duty = backlogDuty(host, id);
    const begun = vi.spyOn(host.search, 'pagesChanged');

    clock.advance(MINUTE);
    await duty.run();
    expect(begun).not.toHaveBeenCalled();

    clock.advance(10 * MINUTE);
    await duty.run();
    const marks = () => queryDirectly(place, 'SELECT 1 FROM index_marks');
    await vi.waitUntil(async () => (await marks()).length > 0, PATIENTLY);
    await duty.run();
    await duty.run();

    expect([begun.mock.calls.length, model.requests.length]).toEqual([1, 1]);
    expect(model.requests[0].body.input.join()).toContain('Left behind');
  });

  it('load no index unasked, and drop the text and keys that another node has locked', async () => {
    const place = await sharedSettings();
    const [here, there] = await Promise.all([startHoldall({ place }), startHoldall({ place })]);
    const { search, custody } = here.host;
    await (await there.connect()).call('memory_write', { path: 'mine', body: 'Private' });
    await workOnce(here);
    expect(search.cached.count).toBe(0);
    await (await here.connect()).call('memory_search', { query: 'private' });
    await workOnce(here);
    expect([search.cached.count, custody.opened().length]).toEqual([1, 1]);

    await convert(there);
    await workOnce(here);

    expect([search.cached.count, custody.opened()]).toEqual([0, []]);
  });
});
