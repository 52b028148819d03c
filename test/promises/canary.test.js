import { expect, it } from 'vitest';
import { commandAt, connectOverStdio, spawnServe } from '../support/command.js';
import { EVERY_SCOPE } from '../support/holdall.js';
import { connectOverHttp } from '../support/mcp-client.js';
import { modelsFolder } from '../support/parts.js';
import { emptyPlace, onEachDatabase } from '../support/places.js';
import { encodingsOf, queryDirectly, storedBytes } from '../support/stored-data.js';

const CANARY = 'zqxjkvwpcanary';

onEachDatabase('a canary', (database) => {
  it('is nowhere in the stored bytes or the logs, and neither is a token', async () => {
    const model = modelsFolder && { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder };
    const place = await emptyPlace(database, { HOLDALL_LOG: 'debug', ...model });
    const created = await commandAt(place).ok(
      'token',
      'create',
      'probe',
      '--scopes',
      EVERY_SCOPE.join(' '),
    );
    const token = created.trim();
    const server = await spawnServe(place);
    const { call, fail } = await connectOverHttp(server.url, token);
    const stdio = await connectOverStdio(place);

    const frontmatter = {
      title: CANARY,
      tags: [CANARY],
      x_note: CANARY,
      source: { session: CANARY },
    };
    await call('memory_write', { path: CANARY, body: CANARY, frontmatter });
    await stdio.call('memory_write', { path: CANARY, body: `Again ${CANARY}`, mode: 'append' });
    // Short pages may stay in segments that are each too small to store. This one fills its own.
    await call('memory_write', { path: 'long', body: `Filler beside ${CANARY}. `.repeat(3000) });
    for (let n = 0; n < 150; n++) {
      await call('memory_write', { path: `${CANARY}/${n}`, body: `${CANARY} ${n}` });
    }
    await call('page_delete', { path: `${CANARY}/0` });
    await call('profile_update', { patch: { name: CANARY } });
    await call('profile_update', { namespace: 'pcp.health', patch: { emergency_notes: CANARY } });
    await fail('memory_write', { path: `${CANARY}!`, body: CANARY });
    await fail('memory_write', { path: 'a', body: `---\ntitle: ${CANARY}: x\n---\n` });
    expect((await stdio.call('memory_search', { query: CANARY })).results).toHaveLength(10);
    const stored = (table) => async () =>
      (await queryDirectly(place, `SELECT 1 FROM ${table}`)).length;
    for (const table of ['index_segments', ...(model ? ['index_vectors'] : [])]) {
      await expect.poll(stored(table), { timeout: 60_000 }).toBeGreaterThan(0);
    }

    const whileRunning = await storedBytes(place);
    const { stdout, stderr } = await server.stop();
    const everything = Buffer.concat([
      whileRunning,
      await storedBytes(place),
      Buffer.from(stdout + stderr + stdio.stderr()),
    ]);

    expect(everything.includes('memory_write'), 'readable metadata is found').toBe(true);
    for (const form of [...encodingsOf(CANARY), token.slice(-30)]) {
      expect(everything.includes(form), String(form)).toBe(false);
    }
  });
});
