import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { checkboxes, register, startEnrolled } from '../oauth/flow.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { listenOnLoopback } from '../support/loopback.js';
import { REVISIONS } from '../support/mcp-client.js';
import { conformanceSuite } from '../support/parts.js';
import { EXCLUSIONS } from './exclusions.js';
import { forwardWithToken, listScenarios, runScenarios } from './suite.js';

const excludedScenarios = EXCLUSIONS.flatMap(({ scenarios }) => scenarios);
const excludedChecks = EXCLUSIONS.flatMap(({ checks = [] }) => checks);

/** A warning counts too. */
const isFault = ({ status }) => status === 'FAILURE' || status === 'WARNING';

/** Why each scenario did not pass. One that made no check of its own has not passed. */
function shortfalls(scenarios, checks) {
  const entries = scenarios.map((name) => {
    const made = checks.filter(
      ({ scenario, id }) => scenario === name && !excludedChecks.includes(id),
    );
    const faults = made.filter(isFault).map(({ id, errorMessage }) => `${id}: ${errorMessage}`);
    const isChecked = made.some(
      ({ status, id }) => status === 'SUCCESS' && id !== 'wire-schema-valid',
    );
    return [name, isChecked || faults.length > 0 ? faults : ['nothing was checked']];
  });
  return Object.fromEntries(entries.filter(([, faults]) => faults.length > 0));
}

describe.skipIf(!conformanceSuite)("MCP's conformance suite", () => {
  it('passes every server scenario that is not excluded, in both revisions', async () => {
    const proxy = await listenOnLoopback();
    const origin = `http://127.0.0.1:${proxy.port}`;
    // One scenario sends the server's own address as its Origin, and PCP §9.4 allows none unasked.
    const holdall = await startHoldall({ settings: { HOLDALL_ALLOWED_ORIGINS: origin } });
    forwardWithToken(proxy, holdall.url, await holdall.newToken(EVERY_SCOPE));

    // Left to itself, the suite runs a scenario of both revisions in the older one.
    const all = ['--url', `${origin}/mcp`, '--suite', 'all'];
    const [scenarios, ...runs] = await Promise.all([
      listScenarios('server'),
      runScenarios('server', all),
      runScenarios('server', [...all, '--spec-version', REVISIONS[0]]),
    ]);
    const checks = runs.flat();

    const failed = shortfalls(scenarios, checks);
    const unexpected = Object.entries(failed).filter(([name]) => !excludedScenarios.includes(name));
    expect(unexpected).toEqual([]);
    expect(excludedScenarios.filter((name) => !failed[name])).toEqual([]);
    expect(checks.filter(isFault).map(({ id }) => id)).toEqual(
      expect.arrayContaining(excludedChecks),
    );
  });

  it('passes every authorization server scenario', async () => {
    const { origin, url, owner } = await startEnrolled();
    const { server, port } = await listenOnLoopback();
    await once(server.close(), 'close');
    const redirect_uris = [`http://127.0.0.1:${port}/callback`];
    const { client_id } = (await register({ origin }, { redirect_uris })).body;

    async function approve(link) {
      const scope = checkboxes(await owner.get(link), { ticked: true });
      const { location } = await owner.post(link, { decision: 'allow', scope });
      await fetch(location);
    }

    let approval;
    const args = [
      '--url',
      origin,
      '--client-id',
      client_id,
      '--resource',
      url,
      '--port',
      `${port}`,
    ];
    const checks = await runScenarios('authorization', args, (output) => {
      const [, link] = /(http:\S+\/oauth\/authorize\?\S+)\s/.exec(output) ?? [];
      if (link && output.includes('Callback server started')) {
        approval ??= approve(link);
      }
    });
    await approval;

    const scenarios = await listScenarios('authorization');
    expect(scenarios).toContain('authorization-code-grant');
    expect(shortfalls(scenarios, checks)).toEqual({});
  });
});
