// Servers that are not Holdall, or not friendly.
import { randomUUID } from 'node:crypto';
import { globalAgent } from 'node:https';
import { expect, it, onTestFinished } from 'vitest';
import { checkServer } from '../../../src/conformance/check-server.ts';
import { newCertificate } from '../../support/certificate.js';
import { startHoldall } from '../../support/holdall.js';
import { listenOnLoopback } from '../../support/loopback.js';
import { opensslPath } from '../../support/parts.js';
import { onDocument, onReply, onResult, together } from './breaking.js';
import { faultsOf, idsWith, resultOf, startPersonal, startTeam } from './subjects.js';

async function bystander() {
  const visits = [];
  const { origin } = await listenOnLoopback((request, response) => {
    visits.push(request.headers);
    response.writeHead(404).end();
  });
  return { origin, visits };
}

it('says in one line why there is nothing to check', async () => {
  const website = await listenOnLoopback((_, response) =>
    response.setHeader('content-type', 'text/html').end(),
  );
  const silent = await listenOnLoopback(() => {});
  const endless = await listenOnLoopback((_, response) => response.write('x'.repeat(9 * 2 ** 20)));
  const { check, proxy, url } = await startTeam();

  for (const [options, reason] of [
    [{ url: website.origin }, /is no PCP context: .*HTTP 200, text\/html/],
    [{ url: silent.origin, timeoutMs: 50 }, /no usable answer .*0.05 s passed/],
    [{ url: endless.origin }, /larger than 8 MiB/],
    [{ url: proxy.origin }, /is no PCP context: the server says to use .*\/c\/\{context\}/],
    [{ url: 'localhost:7420' }, /must be like https/],
    [{ url, tokens: { main: 'wrong' } }, /lists no tools for --token \(HTTP 401/],
    [{ url, tokens: { main: 'Bearer x' } }, /without spaces/],
    [{ url, tokens: { other: 'x' } }, /go together/],
    [{ url, tokens: { other: 'x' }, otherUrl: website.origin }, /must be another context at/],
    [{ url: 'http://plain.invalid/mcp', tokens: { main: 'x' } }, /not sent over plain HTTP/],
  ]) {
    await expect(checkServer(options)).rejects.toThrow(reason);
  }
  await expect(check({ otherUrl: url })).rejects.toThrow(/name another/);
});

it('finds a context from its base or its document, but never from a mistyped URL', async () => {
  const { proxy, url } = await startPersonal();
  for (const path of ['', '/', '/mcp/', '/.well-known/pcp.json']) {
    expect((await checkServer({ url: proxy.origin + path })).endpoint).toBe(url);
  }
  await expect(checkServer({ url: `${proxy.origin}/c/typo/mcp` })).rejects.toThrow(
    /no PCP context/,
  );
});

it('contacts no origin that the user did not name, and sends tokens to only one', async () => {
  const { check, proxy } = await startPersonal();
  const { origin, visits } = await bystander();
  const redirect = { status: 307, headers: { location: origin } };

  proxy.fault = onDocument(/pcp\.json/, (json) => Object.assign(json, { mcp_endpoint: origin }));
  await expect(check()).rejects.toThrow(/served from another origin/);
  proxy.fault = async (request, forward) => (request.token ? redirect : forward(request));
  await expect(check({ alsoOrigins: [origin] })).rejects.toThrow(/HTTP 307/);
  proxy.fault = onDocument(/protected-resource/, (json) => {
    json.authorization_servers = [origin];
  });
  expect(resultOf(await check(), 'AUTH-13').reason).toBe(`needs --also ${origin}`);
  expect(visits).toEqual([]);

  expect(resultOf(await check({ alsoOrigins: [origin] }), 'AUTH-13').status).toBe('fail');
  expect(visits.length).toBeGreaterThan(0);
  expect(visits.filter(({ authorization }) => authorization)).toEqual([]);
});

it('is content with what PCP allows and Holdall does not do', async () => {
  const { check, proxy } = await startPersonal();
  const usual = await check();
  const stream = onReply(
    ({ url }, { status, json }) => url === '/mcp' && status === 200 && json,
    (reply) => {
      const notice = JSON.stringify({ jsonrpc: '2.0', method: 'notifications/message' });
      reply.body = `: hello\r\n\r\ndata: ${notice}\n\ndata: ${JSON.stringify(reply.json)}\n\n`;
      reply.headers = { 'content-type': 'text/event-stream', 'mcp-session-id': randomUUID() };
      reply.json = undefined;
    },
  );
  const forbidden = onReply(
    ({ tool }, { status }) => tool && status === 403,
    (reply, { json }) => {
      const content = [{ type: 'text', text: 'forbidden: no' }];
      const result = { isError: true, content, structuredContent: reply.json };
      Object.assign(reply, { status: 200, json: { jsonrpc: '2.0', id: json.id, result } });
    },
  );
  proxy.fault = (request, forward) => {
    // Only OpenID Connect's address describes the issuer.
    const url = request.url
      .replace('oauth-authorization-server', 'gone')
      .replace('openid-configuration', 'oauth-authorization-server');
    return stream({ ...request, url }, (passed) => forbidden(passed, forward));
  };

  const report = await check();

  expect(faultsOf(report)).toEqual([]);
  expect(idsWith(report, 'pass')).toEqual(idsWith(usual, 'pass'));
});

it('takes neither a breakdown nor a complaint about arguments for a refusal', async () => {
  const { check, proxy, tokens } = await startPersonal();
  const complaint = { status: 200, json: { jsonrpc: '2.0', error: { code: -32602 } } };
  proxy.fault = together([
    onReply(
      ({ token, tool }) => token === tokens.writeOnly && tool === 'memory_read',
      (reply) => Object.assign(reply, { status: 500 }),
    ),
    onReply(
      ({ tool }) => /^(notes|page)_/.test(tool),
      (reply) => Object.assign(reply, complaint),
    ),
  ]);

  const report = await check({ allowWrites: true });

  expect(faultsOf(report)).toEqual([]);
  expect(idsWith(report, 'not_checked')).toEqual(
    expect.arrayContaining(['SCOPE-01', 'TOOL-14', 'TOOL-15']),
  );
});

it.skipIf(!opensslPath)('tries a foreign Host on a local server that uses TLS', async () => {
  const { cert, key, ca } = newCertificate();
  const settings = { HOLDALL_TLS_CERT: cert, HOLDALL_TLS_KEY: key };
  const { origin } = await startHoldall({ settings });
  globalAgent.options.ca = ca;
  onTestFinished(() => delete globalAgent.options.ca);

  const report = await checkServer({ url: origin.replace('http:', 'https:') });

  expect([report.interruptions, faultsOf(report)]).toEqual([[], []]);
  expect(resultOf(report, 'SEC-06').status).toBe('pass');
});

it('is no success when the server stops answering', async () => {
  const { check, proxy } = await startPersonal();
  proxy.fault = (request, forward) =>
    request.tool ? { status: 429, headers: {} } : forward(request);

  const report = await check();

  expect(report).toMatchObject({ ok: false, counts: { fail: 0 } });
  expect(report.interruptions).toEqual([expect.stringMatching(/limits the rate/)]);
  expect(resultOf(report, 'TOOL-12').status).toBe('not_checked');
});

it('repeats no token that a server hands back', async () => {
  const { check, proxy, tokens } = await startPersonal();
  proxy.fault = onResult(/initialize/, (result, { token }) => {
    result.protocolVersion = token;
  });

  const report = await check();

  expect(resultOf(report, 'AUTH-01').reason).toContain('[token]');
  expect(JSON.stringify(report)).not.toContain(tokens.main);
});
