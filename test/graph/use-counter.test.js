import { expect, it, vi } from 'vitest';
import { UseCounter } from '../../src/graph/retention/use-counter.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { endContext } from '../../src/people/end-context.ts';
import { withFault } from '../faults/driver.js';
import { startHoldall } from '../support/holdall.js';
import { postgresUrl } from '../support/parts.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';

/** Three contexts of one page each, and a counter that saves whenever it is closed. */
async function start(database) {
  const holdall = await startHoldall({ database, settings: { HOLDALL_LOG: 'silent' } });
  const contexts = {};
  for (const handle of ['one', 'two', 'three']) {
    const added = await addContext(holdall, { handle, kind: 'personal' });
    await added.asOwner(writePage, { path: 'a', body: 'Plum' });
    contexts[handle] = await added.context();
  }
  const { host, place } = holdall;
  await host.search.drain();
  const pages = await queryDirectly(place, 'SELECT context_id, key FROM pages');
  const counter = new UseCounter(host.store, host.log);

  function note(handle, now) {
    const context = contexts[handle];
    const { key } = pages.find(({ context_id }) => context_id === context.id);
    counter.note({ caller: { context, channel: 'mcp' }, now }, { key: Number(key) });
  }

  async function stored() {
    const rows = await queryDirectly(
      place,
      'SELECT * FROM page_uses JOIN contexts ON id = context_id',
    );
    return rows.map((row) => `${row.handle}: ${row.uses}, last at ${row.last_used_at}`).sort();
  }
  return { host, contexts, note, stored, save: () => counter.close() };
}

onEachDatabase('counts of use', (database) => {
  it('are stored together and once, outlast a failure, and never go back in time', async () => {
    const { host, contexts, note, stored, save } = await start(database);
    for (const handle of ['one', 'one', 'two', 'three']) {
      note(handle, 20);
    }
    await withFault({ nth: 1, fault: 'lasting' }, save);
    expect(await stored()).toEqual([]);

    const writes = vi.spyOn(host.store, 'writeHost');
    await save();
    expect(writes).toHaveBeenCalledOnce();

    note('one', 10);
    note('two', 30);
    note('three', 30);
    await endContext(host, contexts.three);
    await save();
    writes.mockClear();
    await save();
    expect(writes).not.toHaveBeenCalled();
    expect(await stored()).toEqual(['one: 3, last at 20', 'two: 2, last at 30']);
  });
});

it.skipIf(!postgresUrl)('lets a busy context hold up only its own counts of use', async () => {
  const { host, contexts, note, stored, save } = await start('postgres');
  const { id: contextId, keyGeneration } = contexts.one;
  note('one', 10);
  note('two', 10);
  let saving;

  await host.store.writeContext({ contextId, keyGeneration }, async () => {
    saving = save();
    await expect.poll(stored, { timeout: 20_000 }).toEqual(['two: 1, last at 10']);
    note('one', 20);
  });

  await saving;
  await save();
  expect(await stored()).toEqual(['one: 2, last at 20', 'two: 1, last at 10']);
});
