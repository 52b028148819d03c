import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { PCP_EXTENSION } from '../../pcp/discovery.ts';
import { isJsonObject } from '../../pcp/json.ts';
import { PCP_VERSION } from '../../pcp/names.ts';
import { type Answer, HANDSHAKE_REVISION, INITIALIZE, STATELESS_REVISION } from '../client/mcp.ts';
import { outcomeOf } from '../client/outcome.ts';
import { nonsense } from '../client/scratch.ts';
import { check, type Run } from '../run.ts';
import { needed } from '../stops.ts';

const FOREIGN_HOST = 'conformance.invalid';
const LIST = { method: 'tools/list' };

const declarationSchema = z.object({ pcp_version: z.literal(PCP_VERSION), discovery: z.url() });

/** What the server says of itself, in each revision that it speaks. */
export async function introductions(run: Run): Promise<Answer[]> {
  const { mcp } = run.main;
  const answers = [await mcp.handshake(), await mcp.postStateless({ method: 'server/discover' })];
  const given = answers.filter(({ result }) => result);
  return needed(given.length > 0 && given, 'the server introduces itself in neither revision');
}

/** With a token if there is one, so that only the header can be the cause of a refusal. */
function postWith(run: Run, headers: Record<string, string>): Promise<Answer> {
  return run.mcp(run.options.tokens?.main).post(INITIALIZE, headers);
}

async function expectOriginsChecked(run: Run, id: 'AUTH-06' | 'SEC-07'): Promise<void> {
  for (const origin of [`https://${FOREIGN_HOST}`, 'null']) {
    const { status, summary } = await run.mcp().post(INITIALIZE, { origin });
    run.expect(id, `Origin: ${origin} gets 403`, status === 403, summary);
  }
  const { status, summary } = await postWith(run, {});
  run.expect(id, 'a request without Origin gets no 403', status !== 403, summary);
}

export const TRANSPORT_CHECKS = [
  check(['AUTH-01', 'AUTH-04'], async (run) => {
    const { result, summary, session } = await run.main.mcp.handshake();
    const version = result ? JSON.stringify(result.protocolVersion) : summary;
    const agrees = result?.protocolVersion === HANDSHAKE_REVISION;
    run.expect('AUTH-01', `initialize agrees on ${HANDSHAKE_REVISION}`, agrees, version);
    const list = await run.main.mcp.postInSession(LIST, session);
    run.expect('AUTH-01', 'tools are listed after it', !!list.result?.tools, list.summary);

    const { type } = list.result ? list : await run.main.mcp.postStateless(LIST);
    const isStreamable = ['application/json', 'text/event-stream'].includes(type);
    run.expect('AUTH-04', 'a POST is answered with JSON or a stream', isStreamable, type);
    const offersSse = run.target.document.json?.sse_endpoint !== undefined;
    run.expect('AUTH-04', 'discovery lists no SSE transport', !offersSse);
  }),

  check(['AUTH-02'], async (run) => {
    const { result, summary } = await run.main.mcp.postStateless({ method: 'server/discover' });
    const offers = [result?.supportedVersions].flat().includes(STATELESS_REVISION);
    run.expect('AUTH-02', `server/discover offers ${STATELESS_REVISION}`, offers, summary);
    const list = await run.main.mcp.postStateless(LIST);
    run.expect('AUTH-02', 'tools are listed with no handshake', !!list.result?.tools, list.summary);
  }),

  check(['AUTH-03'], async (run) => {
    const { mcp } = run.main;
    const { result, session } = await mcp.handshake();
    needed(result, 'the server makes no handshake');
    const params = { name: 'memory_read', arguments: { path: nonsense() } };
    const gist = (answer: Answer) => [answer.result?.tools, outcomeOf(answer).summary];
    for (const message of [LIST, { method: 'tools/call', params }]) {
      const within = await mcp.postInSession(message, session);
      const without = await mcp.postInSession(message);
      const isSame = isDeepStrictEqual(gist(within), gist(without));
      run.expect('AUTH-03', `${message.method} needs no session`, isSame, without.summary);
    }
  }),

  check(['TOOL-16'], async (run) => {
    for (const { result } of await introductions(run)) {
      const capabilities = isJsonObject(result?.capabilities) ? result.capabilities : {};
      const places = [capabilities.extensions, capabilities.experimental].filter(isJsonObject);
      const declared = places.find((place) => place[PCP_EXTENSION])?.[PCP_EXTENSION];
      run.expectShape('TOOL-16', 'the capabilities declare PCP', declarationSchema, declared);
    }
  }),

  check(['TOOL-17'], async (run) => {
    const { kind = '' } = run.target.context;
    for (const { result } of await introductions(run)) {
      const namesKind = String(result?.instructions).toLowerCase().includes(kind);
      run.expect('TOOL-17', "the instructions name the context's kind", namesKind);
    }
    needed(kind === 'personal', "needs a person who knows the controller's name");
  }),

  check(['AUTH-06'], (run) => expectOriginsChecked(run, 'AUTH-06')),

  check(['SEC-05'], (run) =>
    run.gap('SEC-05', 'needs a person who starts the server: no client sees its defaults'),
  ),

  check(['SEC-06'], async (run) => {
    const { port } = run.target.endpoint;
    const { status, summary } = await postWith(run, { host: `${FOREIGN_HOST}:${port || 80}` });
    run.expect('SEC-06', 'a foreign Host gets 403 or 421', [403, 421].includes(status), summary);
  }),

  check(['SEC-07'], async (run) => {
    await expectOriginsChecked(run, 'SEC-07');
    const preflight = await run.http.send(run.target.endpoint, {
      method: 'OPTIONS',
      headers: { origin: `https://${FOREIGN_HOST}`, 'access-control-request-method': 'POST' },
    });
    const allowed = preflight.headers['access-control-allow-origin'];
    run.expect('SEC-07', "a stranger's preflight is not granted", !allowed, allowed);
    const plain = await run.main.mcp.post(INITIALIZE, { 'content-type': 'text/plain' });
    run.expect('SEC-07', 'a POST of text/plain is refused', plain.status >= 400, plain.summary);
  }),
];
