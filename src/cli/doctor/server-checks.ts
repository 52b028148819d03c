import { type Endpoint, endpointAt } from '../../pcp/discovery.ts';
import { type Finding, failed, passed } from './finding.ts';
import { type Answer, adviceFor, probe, Unreachable } from './probe.ts';

/** Where to ask, and the origin that the answers must name. Behind a proxy they differ. */
export interface Address {
  label: string;
  origin: string;
  announced: string;
}

/** What claude.ai sends on MCP calls. Its OAuth calls carry another name, and may pass alone. */
const ASSISTANT_AGENT = 'Claude-User';

export const BOT_RULES_ADVICE =
  'On Cloudflare, turn off "Block AI bots", and allow Claude-User under "AI Crawl Control".';

const ORIGIN_ADVICE =
  'Clients refuse an address other than the one they asked. Give the server and this command the same HOLDALL_URL.';

/** Walks the steps that a client takes before sign-in. Throws `Unreachable` if nothing answers. */
export async function checkAddress(address: Address, base: string): Promise<Finding[]> {
  const asked = endpointAt(address.origin, base);
  const expected = endpointAt(address.announced, base);
  const documents = [
    ['discovery', asked.discovery, 'mcp_endpoint', expected.mcp],
    ['resource metadata', asked.resourceMetadata, 'resource', expected.mcp],
    [
      'authorization server',
      `${address.origin}/.well-known/oauth-authorization-server`,
      'issuer',
      expected.issuer,
    ],
  ] as const;

  const findings: Finding[] = [];
  for (const [name, url, member, value] of documents) {
    findings.push(await checkDocument(`${address.label}: ${name}`, url, member, value));
  }
  findings.push(await checkChallenge(`${address.label}: 401 challenge`, asked.mcp, expected));
  return findings;
}

async function checkDocument(
  check: string,
  url: string,
  member: string,
  expected: string,
): Promise<Finding> {
  const answer = await probe(url);
  const value = answer.json[member];
  if (answer.status !== 200 || typeof value !== 'string') {
    return failed(check, `${url} answered ${answer.status}, without it`, adviceFor(answer));
  }
  return value === expected
    ? passed(check, url)
    : failed(check, `it names ${value.slice(0, 200)}, not ${expected}`, ORIGIN_ADVICE);
}

async function checkChallenge(check: string, url: string, expected: Endpoint): Promise<Finding> {
  const answer = await callWithoutToken(url, 'holdall-doctor');
  if (answer.status !== 401) {
    return failed(check, `${url} answered ${answer.status}, not 401`, adviceFor(answer));
  }
  const challenge = answer.headers.get('www-authenticate') ?? '';
  if (!challenge.includes('resource_metadata=')) {
    const advice = 'Let the proxy pass the WWW-Authenticate and Authorization headers unchanged.';
    return failed(check, 'the 401 does not say where to sign in', advice);
  }
  if (!challenge.includes(`"${expected.resourceMetadata}"`)) {
    return failed(check, `the 401 does not name ${expected.resourceMetadata}`, ORIGIN_ADVICE);
  }
  const asAssistant = await callWithoutToken(url, ASSISTANT_AGENT).catch((error: unknown) =>
    error instanceof Unreachable ? { status: error.message } : Promise.reject(error),
  );
  return asAssistant.status === 401
    ? passed(check, url)
    : failed(
        check,
        `the user agent ${ASSISTANT_AGENT} gets ${asAssistant.status}, where others get 401`,
        `A proxy blocks assistants as bots. ${BOT_RULES_ADVICE}`,
      );
}

function callWithoutToken(url: string, userAgent: string): Promise<Answer> {
  return probe(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'user-agent': userAgent },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
  });
}
