import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, vi } from 'vitest';
import { addConnection } from '../../src/connections/add.ts';
import { readSettings } from '../../src/host/settings.ts';
import { withFault } from '../faults/driver.js';
import { startHoldall } from '../support/holdall.js';
import { connectOverHttp, postMcp, toolCall } from '../support/mcp-client.js';
import { tempFolder } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { PATIENTLY } from './load.js';
import { logOf, readinessOf, spawnNode } from './nodes.js';

const METRICS_TOKEN = 'sixteen-or-more-characters';

const scrape = ({ origin }, token) =>
  fetch(`${origin}/metrics`, { headers: { authorization: `Bearer ${token}` } });

/** A write that the server has begun to read, and that `finish` completes. */
async function halfSentWrite(url, token) {
  const message = { jsonrpc: '2.0', id: 1, ...toolCall('memory_write', { path: 'a', body: 'A' }) };
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    expect: '100-continue',
  };
  const sent = request(url, { method: 'POST', headers });
  const answer = once(sent, 'response').then(([response]) => text(response), String);
  await once(sent, 'continue');
  return { answer, finish: () => sent.end(JSON.stringify(message)) };
}

it('logs and counts requests, with nothing that a person or a sender chose', async () => {
  const holdall = await startHoldall();
  const dir = tempFolder();
  writeFileSync(join(dir, 'note.md'), 'A note');
  await holdall.asOwner(addConnection, { id: 'canary', folder: dir });
  const token = await holdall.newToken(['memory:read', 'memory:write', 'conn.canary:read']);
  const settings = { HOLDALL_METRICS_TOKEN: METRICS_TOKEN, HOLDALL_LOG: 'info' };
  const node = await spawnNode({ ...holdall.place, ...settings });

  const { call, fail } = await connectOverHttp(`${node.origin}/c/me/mcp?canary`, token);
  await call('memory_write', { path: 'canary', body: 'canary' });
  await fail('memory_read', { path: 'no-canary' });
  await call('canary_search', { query: 'canary' });
  await postMcp(`${node.origin}/c/canary/mcp`, 'canary', toolCall('canary'));
  await fetch(`${node.origin}/canary?canary=canary`, { method: 'PURGE' });

  expect((await scrape(node, token)).status).toBe(401);
  expect((await scrape(holdall, METRICS_TOKEN)).status).toBe(404);
  const metrics = await (await scrape(node, METRICS_TOKEN)).text();
  expect(metrics).toContain('holdall_calls_total{action="memory_write",outcome="ok"} 1');
  expect(metrics).toContain('holdall_calls_total{action="memory_read",outcome="not_found"} 1');
  expect(metrics).toContain('holdall_calls_total{action="connection",outcome="ok"} 1');
  expect(metrics).toContain('_count{method="POST",route="/c/:handle/mcp",status="404"} 1');
  expect(metrics).toContain('process_resident_memory_bytes');

  await node.stop();
  expect(logOf(node)).toContainEqual(
    expect.objectContaining({ msg: 'request', route: '/c/:handle/mcp', status: 200 }),
  );
  expect(metrics + node.output.stderr).not.toMatch(/canary|PURGE|\/c\/me/);
  expect(metrics + node.output.stderr).not.toContain(token);
});

it('refuses a metrics token that could be guessed', () => {
  expect(() => readSettings({ HOLDALL_METRICS_TOKEN: 'secret' })).toThrow(/at least 16/);
});

it.each(['format', 'master_key_fingerprint'])('is not ready once its %s is old', async (name) => {
  const holdall = await startHoldall({ settings: { HOLDALL_LOG: 'silent' } });
  expect(await readinessOf(holdall)).toBe('200 ok');

  await holdall.host.store.writeHost(({ values }) => values.change(name, '999'));

  expect(await readinessOf(holdall)).toBe('503 needs_restart');
});

it('asks for no restart when the database only refuses a query', async () => {
  const holdall = await startHoldall({ settings: { HOLDALL_LOG: 'silent' } });

  const { value } = await withFault({ nth: 1, fault: 'lasting' }, () => readinessOf(holdall));

  expect([value, await readinessOf(holdall)]).toEqual(['503 database_unavailable', '200 ok']);
});

it('stops by saying so, serving on, ending streams and finishing what is in flight', async () => {
  const settings = { HOLDALL_DRAIN_SECONDS: '4', HOLDALL_STOP_SECONDS: '600' };
  const holdall = await startHoldall({ settings });
  const { client, call, token } = await holdall.connect();
  const subscription = await client.listen({ resourcesListChanged: true });
  const write = await halfSentWrite(holdall.url, token);

  const stopped = holdall.stop();
  expect(await readinessOf(holdall)).toBe('503 stopping');
  await call('memory_list');
  expect(await subscription.closed).toBe('graceful');
  await vi.waitFor(() => expect(readinessOf(holdall)).rejects.toThrow(), PATIENTLY);
  write.finish();

  expect(JSON.parse(await write.answer).result.isError).toBeFalsy();
  await stopped;
  expect(await queryDirectly(holdall.place, 'SELECT key FROM pages')).toHaveLength(1);
});

it('cuts off a request that outlasts the time to stop', async () => {
  const settings = { HOLDALL_STOP_SECONDS: '0', HOLDALL_LOG: 'silent' };
  const holdall = await startHoldall({ settings });
  const write = await halfSentWrite(holdall.url, await holdall.newToken());

  await holdall.stop();

  expect(await write.answer).toMatch(/socket hang up|ECONNRESET/);
});
