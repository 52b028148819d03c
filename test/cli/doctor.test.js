import { request } from 'node:http';
import { expect, test } from 'vitest';
import { adviceForClient } from '../../src/cli/doctor/client-steps.ts';
import { listDeletedPages } from '../../src/memory/delete-page.ts';
import { HOUR } from '../../src/pcp/time.ts';
import { listClientProgress } from '../../src/people/client-progress.ts';
import { revokeGrant } from '../../src/people/grants.ts';
import { memoryStatus } from '../../src/search/memory-status.ts';
import { newClient, startEnrolled } from '../oauth/flow.js';
import { runCommand } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { listenOnLoopback } from '../support/loopback.js';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { modelsFolder } from '../support/parts.js';
import { onEachDatabase } from '../support/places.js';

const SEARCH = toolCall('memory_search', { query: 'tea' });

function runDoctor({ place, origin }, settings, ...args) {
  return runCommand({ ...place, ...settings }, ['doctor', '--port', new URL(origin).port, ...args]);
}

async function doctor(holdall, settings) {
  const { code, stdout } = await runDoctor(holdall, settings, '--json');
  const report = JSON.parse(stdout);
  expect(code).toBe(report.ok ? 0 : 1);
  const withStatus = (wanted) => report.checks.filter(({ status }) => status === wanted);
  const passed = withStatus('ok').map(({ check }) => check);
  return { ...report, passed, failures: withStatus('failed') };
}

/** A Holdall whose public URL is a proxy. `intercept` gives true where it has answered itself. */
async function startBehindProxy(intercept) {
  const { origin: publicUrl } = await listenOnLoopback((incoming, outgoing) => {
    if (!intercept(incoming, outgoing)) {
      const { method, headers, url } = incoming;
      const forwarded = request(holdall.origin + url, { method, headers }, (answer) => {
        answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
      });
      incoming.pipe(forwarded);
    }
  });
  const holdall = await startEnrolled({ settings: { HOLDALL_URL: publicUrl } });
  return { ...holdall, url: `${publicUrl}/mcp`, publicUrl };
}

test('B3: a healthy Holdall passes, names its folder, and keeps no page of the test', async () => {
  const holdall = await startHoldall();
  const { code, stdout } = await runDoctor(holdall);
  expect(code).toBe(0);
  expect(stdout).toContain(holdall.place.HOLDALL_DATA);
  expect(stdout).toMatch(/^ok +search by keyword/m);
  expect(stdout).toMatch(/^ok +server: 401 challenge/m);
  expect(stdout).not.toContain('by meaning');
  expect((await holdall.asOwner(memoryStatus)).pages).toBe(0);
  expect((await holdall.asOwner(listDeletedPages)).pages).toEqual([]);
});

test.skipIf(!modelsFolder)('with the model, it proves a search by meaning', async () => {
  const settings = { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder };
  const { passed, failures } = await doctor(await startHoldall(), settings);
  expect(failures).toEqual([]);
  expect(passed).toEqual(expect.arrayContaining(['search by meaning', 'model']));
});

test('A19: a proxy that passes sign-in and blocks calls is found, and explained', async () => {
  const holdall = await startBehindProxy(
    ({ headers }, response) =>
      headers['user-agent'] === 'Claude-User' && response.writeHead(403).end(),
  );
  const client = await newClient(holdall, { client_name: 'Claude' });
  const viaProxy = { origin: holdall.publicUrl, headers: { 'user-agent': 'python-httpx/0.28' } };
  const { body } = await client.redeem(await client.code(), {}, viaProxy);
  const call = await postMcp(holdall.url, body.access_token, SEARCH, {
    'user-agent': 'Claude-User',
  });
  expect(call.status).toBe(403);

  const { failures, clients } = await doctor(holdall);
  expect(failures).toMatchObject([
    { check: 'public URL: 401 challenge', detail: expect.stringContaining('Claude-User gets 403') },
  ]);
  expect(clients).toMatchObject([
    { step: 'token_issued', advice: expect.stringMatching(/proxy.*Block AI bots.*IPv4/) },
  ]);
});

test('each fault of a proxy gets its own advice, and no redirect is followed', async () => {
  const visits = [];
  const { origin: location } = await listenOnLoopback(({ url }, response) =>
    response.end(String(visits.push(url))),
  );
  const holdall = await startBehindProxy(({ url }, response) => {
    if (url.endsWith('pcp.json')) {
      return response.writeHead(302, { location }).end();
    }
    if (url.includes('protected-resource')) {
      return response.end('<html>Welcome</html>');
    }
    return response.writeHead(url === '/mcp' ? 401 : 502).end();
  });
  const { failures } = await doctor(holdall);
  expect(failures.map(({ advice }) => advice)).toEqual(
    ['redirects', 'other than Holdall', 'cannot reach Holdall', 'WWW-Authenticate'].map((words) =>
      expect.stringContaining(words),
    ),
  );
  expect(visits).toEqual([]);
});

test('a server that lacks HOLDALL_URL, and a URL that hangs up, both fail', async () => {
  const { origin: HOLDALL_URL } = await listenOnLoopback(({ socket }) => socket.destroy());
  const { failures } = await doctor(await startHoldall(), { HOLDALL_URL });
  expect(failures).toHaveLength(5);
  expect(failures[0].advice).toContain('the same HOLDALL_URL');
  expect(failures[4]).toMatchObject({
    check: 'public URL',
    detail: expect.stringContaining('no answer'),
  });
});

onEachDatabase('client progress', (database) => {
  test('A19: follows a client through every step, and remembers an attempt that failed', async () => {
    const holdall = await startEnrolled({ database });
    const progress = async () => (await holdall.asOwner(listClientProgress)).clients;
    const expectStep = async (step) => expect(await progress()).toMatchObject([{ step }]);

    const client = await newClient(holdall);
    await expectStep('registered');
    await client.code();
    await expectStep('approved');
    holdall.clock.advance(HOUR);
    await expectStep('approved');

    await holdall.owner.signIn();
    const { access_token } = await client.connect();
    await expectStep('token_issued');
    expect(adviceForClient((await progress())[0], {})).toMatch(/search its memory\.$/);
    await postMcp(holdall.url, access_token, SEARCH);
    await expectStep('first_call');

    await holdall.asOwner(revokeGrant, { id: (await progress())[0].grant });
    expect(await progress()).toEqual([]);
  });
});
