import { describe, expect, it, vi } from 'vitest';
import { writePage } from '../../src/memory/write-page.ts';
import { listMemory } from '../../src/search/list-pages.ts';
import { startHoldall } from '../support/holdall.js';
import { DOORS, logged } from './doors.js';

const SEARCH = { name: 'memory_search', arguments: { query: 'tea' } };
const PATIENTLY = { timeout: 30_000 };

/** Holds the index's next catching up, as a large context would, until the result is called. */
async function holdIndex({ host }) {
  const caller = await host.gate.asOperator(
    await host.store.host.contexts.byId(host.firstContextId),
  );
  const { keeper } = await host.search.indexFor({ caller });
  const catchUp = keeper.catchUp.bind(keeper);
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  keeper.catchUp = (change) => held.then(() => catchUp(change));
  return release;
}

it.each(DOORS)('a slow search over $name reports progress, then answers', async (door) => {
  const holdall = await startHoldall();
  const { client, call } = await door.connect(holdall);
  await call('memory_write', { path: 'tea', body: 'tea' });
  const release = await holdIndex(holdall);

  const onprogress = vi.fn(release);
  const { structuredContent } = await client.callTool(SEARCH, { onprogress });

  expect(onprogress).toHaveBeenCalledWith({ progress: 1, message: 'Building the search index' });
  expect(structuredContent.results).toHaveLength(1);
});

describe.each(DOORS.filter((door) => door.lasting))('over $name', (door) => {
  it('a cancelled search stops waiting, is audited, and harms no later one', async () => {
    const holdall = await startHoldall();
    const { client, call } = await door.connect(holdall);
    await call('memory_write', { path: 'tea', body: 'tea' });
    const release = await holdIndex(holdall);

    const cancel = new AbortController();
    const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
    await expect(client.callTool(SEARCH, options)).rejects.toThrow();

    await expect
      .poll(() => logged(holdall, /^memory_search/), PATIENTLY)
      .toMatchObject([{ outcome: 'internal' }]);
    release();
    expect((await call('memory_search', { query: 'tea' })).results).toHaveLength(1);
  });
});

it('a write that is cancelled at any moment is whole or absent, as the log says', async () => {
  const holdall = await startHoldall();
  const { host } = holdall;
  const caller = await host.gate.byToken(await holdall.newToken());

  const saved = [];
  for (let turns = 0; turns < 40; turns++) {
    const cancel = new AbortController();
    const page = { path: `p/${turns}`, body: 'tea' };
    const write = host.runner.run(caller, writePage, page, cancel).then(
      () => saved.push(page.path),
      (error) => expect(error.message).toBe('the call was cancelled'),
    );
    for (let turn = 0; turn < turns; turn++) {
      await new Promise(setImmediate);
    }
    if (turns === 39) {
      await write;
    }
    cancel.abort();
    await write;
  }

  expect(saved).not.toContain('p/0');
  expect(saved).toContain('p/39');
  const { pages } = await holdall.asOwner(listMemory);
  expect(pages.map(({ path }) => path)).toEqual(saved.toSorted());
  const entries = await logged(holdall, /^memory_write/);
  expect(entries).toHaveLength(40);
  expect(entries.filter(({ outcome }) => outcome === 'ok')).toHaveLength(saved.length);
});
