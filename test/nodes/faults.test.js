// The long version: HOLDALL_TEST_NODE_FAULTS=30 npx vitest run test/nodes/faults
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { startNginx } from '../interop/nginx.js';
import { postJson, Visitor } from '../oauth/flow.js';
import { freePort } from '../support/free-port.js';
import { startHoldall } from '../support/holdall.js';
import { postMcp } from '../support/mcp-client.js';
import { initdbPath, nginxPath, postgresUrl } from '../support/parts.js';
import { startPrivatePostgres } from '../support/private-postgres.js';
import { expectAllKept, PATIENTLY, startLoad } from './load.js';
import { logOf, readinessOf, sharedSettings, spawnNode } from './nodes.js';

const FAULTS = Number(process.env.HOLDALL_TEST_NODE_FAULTS ?? 2);
const options = { timeout: FAULTS * 60_000 };

/** For each fault, how many writes come before it. */
const GAPS = fc.sample(fc.integer({ min: 5, max: 30 }), { seed: 11, numRuns: FAULTS });

async function report({ annotate }, load, words) {
  const failed = [...load.failures.values()].reduce((sum, count) => sum + count, 0);
  await annotate(`${FAULTS} faults, ${failed} failed calls, ${words.length} writes, none lost`);
}

async function expectEachDoorToSayRetry(node, token) {
  const headers = { authorization: `Bearer ${token}` };
  const body = new URLSearchParams({ grant_type: 'refresh_token', client_id: 'any' });
  const answers = [
    await postMcp(node.url, token, { method: 'ping' }),
    await fetch(`${node.origin}/api/contexts`, { headers }),
    await postJson(`${node.origin}/oauth/token`, { body }),
    await new Visitor(node.origin).get('/enrol?key=any'),
  ];
  for (const { status, headers } of answers) {
    expect([status, headers.get('retry-after')]).toEqual([503, '5']);
  }
  // Any other code would make a client throw its tokens away.
  expect(answers[2].body.error).toBe('temporarily_unavailable');
}

it.skipIf(!initdbPath)('outlasts restarts and crashes of PostgreSQL', options, async (test) => {
  // No test cuts the power. The log still reaches the system before a commit is acknowledged.
  const postgres = await startPrivatePostgres({ fsync: 'off' });
  test.onTestFinished(postgres.remove);
  const place = await sharedSettings({ HOLDALL_DATABASE_URL: postgres.url });
  const node = await spawnNode(place);
  const holdall = await startHoldall({ place, settings: { HOLDALL_LOG: 'silent' } });
  const token = await holdall.newToken();
  const load = startLoad(node.url, token);

  for (const [round, gap] of GAPS.entries()) {
    await load.progress(gap);
    await postgres.stop(round % 2 ? 'fast' : 'immediate');

    expect(await readinessOf(node)).toBe('503 database_unavailable');
    expect((await fetch(`${node.origin}/healthz`)).status).toBe(200);
    await expectEachDoorToSayRetry(node, token);

    await postgres.start();
    await vi.waitUntil(async () => (await readinessOf(node)) === '200 ok', PATIENTLY);
  }
  await load.progress(10);
  const words = await load.stop();

  expect(load.failures.size).toBeGreaterThan(0);
  for (const failure of load.failures.keys()) {
    expect(failure).toMatch(/^(200|503) the server cannot reach its database; try again/);
  }
  await expectAllKept(holdall, node.url, words);
  expect(JSON.stringify(logOf(node))).not.toMatch(/word\d|holdall_/);
  expect((await node.stop()).code).toBe(0);
  await report(test, load, words);
});

it.skipIf(!postgresUrl || !nginxPath)(
  'loses no write when one of three nodes behind nginx is killed',
  options,
  async (test) => {
    const port = await freePort();
    const HOLDALL_URL = `http://127.0.0.1:${port}`;
    const place = await sharedSettings({ HOLDALL_URL, HOLDALL_TRUSTED_PROXIES: 'loopback' });
    // Together, on an empty database.
    const nodes = await Promise.all([spawnNode(place), spawnNode(place), spawnNode(place)]);
    await startNginx({ port, nodes: nodes.map(({ origin }) => origin) });
    const holdall = await startHoldall({ place });
    const load = startLoad(`${HOLDALL_URL}/mcp`, await holdall.newToken());

    for (const [round, gap] of GAPS.entries()) {
      await load.progress(gap);
      const victim = nodes[round % 3];
      expect((await victim.stop('SIGKILL')).signal).toBe('SIGKILL');
      await load.progress(10);
      // The load would only compete with its start, and add writes to check.
      nodes[round % 3] = await load.paused(() => spawnNode(place, victim.port));
    }
    await load.progress(10);
    const words = await load.stop();

    expect([...load.failures.keys()].filter((failure) => failure !== 'bad gateway')).toEqual([]);
    await expectAllKept(holdall, `${HOLDALL_URL}/mcp`, words);
    await report(test, load, words);
  },
);
