// No test here runs background jobs, as a stdio process runs none, and none asks for the embedding.
import { expect, it, onTestFinished, vi } from 'vitest';
import { MINUTE } from '../../src/pcp/time.ts';
import { memoryStatus } from '../../src/search/memory-status.ts';
import { connect, pathsOf } from '../search/search-support.js';
import { startHoldall } from '../support/holdall.js';
import { startModelServer } from '../support/model-server.js';
import { modelsFolder } from '../support/parts.js';

async function start(settings) {
  const holdall = await startHoldall({ settings: { HOLDALL_LOG: 'silent', ...settings } });
  const warn = vi.spyOn(holdall.host.log, 'warn');
  const { write, search } = await connect(holdall);
  const pending = async () => (await holdall.asOwner(memoryStatus)).pending_embeddings;
  const patiently = { timeout: 60_000 };

  async function expectKeywordsOnly() {
    await write('pet', 'My tortoise hides from thunderstorms.');
    const upkeepFailed = () => warn.mock.calls.some(([, message]) => /upkeep/.test(message));
    await expect.poll(upkeepFailed, patiently).toBe(true);

    const result = await search('tortoise');
    expect([pathsOf(result), result.mode, await pending()]).toEqual([['pet'], 'keywords', 1]);
    expect(result.notes.join()).toMatch(/keywords only.*embedding (model|endpoint)/);
  }

  async function expectRecovery() {
    await expect.poll(pending, patiently).toBe(0);
    const result = await search('which animal gets scared in bad weather');
    expect([pathsOf(result), result.mode]).toEqual([['pet'], 'hybrid']);
  }
  return { clock: holdall.clock, expectKeywordsOnly, expectRecovery };
}

it.skipIf(!modelsFolder)(
  "goes on while the model's thread dies, and embeds afterwards",
  async () => {
    const holdall = await start({ HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder });
    const kill = (worker) => worker.terminate();
    process.on('worker', kill);
    onTestFinished(() => process.off('worker', kill));

    await holdall.expectKeywordsOnly();
    process.off('worker', kill);
    await holdall.expectRecovery();
  },
);

it('goes on while an endpoint dies in the middle of its answers, and embeds afterwards', async () => {
  let isUp = false;
  const { url } = await startModelServer(({ input }, response) =>
    isUp
      ? { data: input.map((_, index) => ({ index, embedding: [1, 0] })) }
      : response.writeHead(200).write('{"data":[', () => response.destroy()),
  );
  const holdall = await start({
    HOLDALL_EMBEDDER: 'flat',
    HOLDALL_EMBEDDER_URL: url,
    HOLDALL_EMBEDDER_DIMENSIONS: '2',
  });

  await holdall.expectKeywordsOnly();
  isUp = true;
  holdall.clock.advance(MINUTE);
  await holdall.expectRecovery();
});
