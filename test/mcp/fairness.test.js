import { expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { anyone, defineOperation } from '../../src/access/operation.ts';
import { CALLS_AT_ONCE, CALLS_PER_MINUTE, CALLS_WAITING } from '../../src/pcp/limits.ts';
import { MINUTE } from '../../src/pcp/time.ts';
import { startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';

const LIMITED = { HOLDALL_RATE_LIMIT: 'on' };
const FLOOD = 300;

const operationThat = (run) =>
  defineOperation({ action: 'test', input: z.any(), admit: anyone, categories: [], run });

const batchOf = (size, call) =>
  Array.from({ length: size }, (_, id) => ({ jsonrpc: '2.0', id, ...call }));

onEachDatabase('a noisy grant', (database) => {
  /** The flood's calls that ended later than a quiet call, which arrived after them all. */
  async function overtaken(holdall, flood) {
    const quiet = await holdall.newToken(undefined, 'quiet');
    const arrived = ['run', 'refuse'].map((method) => vi.spyOn(holdall.host.runner, method));
    const flooding = flood();
    const arrivals = () => arrived[0].mock.calls.length + arrived[1].mock.calls.length;
    while (arrivals() < FLOOD) {
      await new Promise(setImmediate);
    }
    const answer = await postMcp(holdall.url, quiet, toolCall('memory_list'));
    expect((await answer.json()).result.isError).toBeFalsy();
    await flooding;

    const log = await queryDirectly(
      holdall.place,
      'SELECT entry FROM audit_entries ORDER BY position',
    );
    const entries = log.map(({ entry }) => JSON.parse(entry));
    return entries.slice(entries.findIndex(({ client }) => client === 'quiet') + 1);
  }

  it.for([
    ['searches', toolCall('memory_search', { query: 'tea' }), 'ok'],
    ['unknown tools', toolCall('no_such_tool'), 'unsupported'],
    ['calls past its rate limit', toolCall('memory_list'), 'rate_limited'],
  ])('does not make another wait behind its batches of %s', async ([, call, outcome]) => {
    const holdall = await startHoldall({ database, settings: LIMITED });
    const noisy = await holdall.newToken();
    if (outcome === 'rate_limited') {
      const caller = await holdall.host.gate.byToken(noisy);
      const nothing = operationThat(async () => ({}));
      await Promise.all(
        Array.from({ length: CALLS_PER_MINUTE }, () =>
          holdall.host.runner.run(caller, nothing, {}),
        ),
      );
    }
    const send = () => postMcp(holdall.url, noisy, batchOf(FLOOD / 3, call));

    const later = await overtaken(holdall, () => Promise.all([send(), send(), send()]));

    expect(later.length).toBeGreaterThan(CALLS_AT_ONCE);
    expect(new Set(later.map((entry) => entry.outcome))).toEqual(new Set([outcome]));
  });
});

it('runs only so many calls of a grant at once, and refuses one that has waited long', async () => {
  const holdall = await startHoldall({ settings: LIMITED });
  const { runner, gate } = holdall.host;
  const caller = await gate.byToken(await holdall.newToken());
  const other = await holdall.connect();
  const running = [];
  const slow = operationThat(() => new Promise((resolve) => running.push(resolve)));
  const calls = Array.from({ length: CALLS_AT_ONCE + 1 }, () => runner.run(caller, slow, {}));

  await other.call('memory_list');
  expect(running).toHaveLength(CALLS_AT_ONCE);

  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const late = runner.run(caller, slow, {});
  vi.advanceTimersByTime(MINUTE);
  vi.useRealTimers();
  await expect(late).rejects.toMatchObject({ code: 'rate_limited' });
  const refusals = "SELECT 1 FROM audit_entries WHERE entry LIKE '%rate_limited%'";
  expect(await queryDirectly(holdall.place, refusals)).toHaveLength(1);

  running[0]({});
  await vi.waitFor(() => expect(running).toHaveLength(CALLS_AT_ONCE + 1), { timeout: MINUTE });
  for (const finish of running) {
    finish({});
  }
  await Promise.all(calls);
});

it('refuses a call that finds the queue full, on the record and in the metrics', async () => {
  const HOLDALL_METRICS_TOKEN = 'a-token-for-the-scraper';
  const holdall = await startHoldall({ settings: { ...LIMITED, HOLDALL_METRICS_TOKEN } });
  const { runner, gate } = holdall.host;
  const token = await holdall.newToken();
  const caller = await gate.byToken(token);
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const held = operationThat(() => released);
  const length = CALLS_AT_ONCE + CALLS_WAITING;
  const calls = Array.from({ length }, () => runner.run(caller, held, {}));
  const list = async () => (await postMcp(holdall.url, token, toolCall('memory_list'))).text();

  for (const answer of await Promise.all([list(), list(), list()])) {
    expect(answer).toContain('rate_limited: 1200 calls are already waiting their turn');
  }
  await (await holdall.connect()).call('memory_list');

  const refusals = "SELECT 1 FROM audit_entries WHERE entry LIKE '%rate_limited%'";
  expect(await queryDirectly(holdall.place, refusals)).toHaveLength(3);
  const headers = { authorization: `Bearer ${HOLDALL_METRICS_TOKEN}` };
  expect(await (await fetch(`${holdall.origin}/metrics`, { headers })).text()).toContain(
    'holdall_calls_total{action="memory_list",outcome="rate_limited"} 3',
  );
  release({});
  await Promise.allSettled(calls);
  await Promise.all(calls.slice(0, CALLS_PER_MINUTE));
  expect(await list()).not.toContain('waiting their turn');
});
