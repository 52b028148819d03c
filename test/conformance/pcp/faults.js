// Each fault: its name, exactly the ids that it must fail or warn on, and how to break a server so.
import { createHash } from 'node:crypto';
import {
  mistake,
  onDocument,
  onFailure,
  onListedTool,
  onOutput,
  onReply,
  onRequest,
  onResult,
  onWrite,
  together,
} from './breaking.js';

const CONTEXT = /\/c\/team.*pcp\.json$/;
const ROOT = /^\/\.well-known\/pcp\.json$/;
const RESOURCE = /oauth-protected-resource\/c\/team/;
const ISSUER = /oauth-authorization-server/;

const set = (members) => (object) => Object.assign(object, members);
const drop = (name) => (object) => Reflect.deleteProperty(object, name);
const calls = (pattern) => (request) => pattern.test(request.tool);
const dropHeader = (name) => (message) => drop(name)(message.headers);
const always = () => true;
const queryOf = (url) => new URLSearchParams(url.split('?')[1]);
const FORBIDDEN = {
  isError: true,
  content: [{ type: 'text', text: 'forbidden: no' }],
  structuredContent: { error: { code: 'forbidden', message: 'no' } },
};
const REFUSAL = { status: 400, headers: {}, json: { error: 'invalid_grant' } };
const PAGE = { status: 200, headers: { 'content-type': 'text/html' }, body: '<p>', json: null };

function inText(change) {
  return onResult(/^(memory|context)_/, ({ content: [block] }) => {
    block.text = change(block.text);
  });
}

/** Puts something from earlier requests into every log entry. */
function logging(pick) {
  const seen = [];
  return together([
    onRequest(calls(/^memory_/), ({ args }) => seen.push(pick(args))),
    onOutput(/audit_list/, ({ entries }) => entries.forEach(set({ x_debug: seen.join() }))),
  ]);
}

function inRedirect(old, replacement) {
  return onReply(
    (_, { headers }) => headers.location,
    ({ headers }) => set({ location: headers.location.replace(old, replacement) })(headers),
  );
}

function requiringSession() {
  const lacksSession = ({ headers }) =>
    headers['mcp-protocol-version'] === '2025-11-25' && !headers['mcp-session-id'];
  return together([
    onReply(always, ({ headers }) => set({ 'mcp-session-id': 'one' })(headers)),
    onReply(lacksSession, set({ status: 400 })),
  ]);
}

function quotingInConflicts() {
  const bodies = [];
  return together([
    onWrite(({ body }) => bodies.push(body)),
    onFailure(({ content: [block] }, { args }) => {
      block.text += args.expected_updated ? bodies.join() : '';
    }),
  ]);
}

/** Refuses a refresh token that it has seen, and does not tell the server. */
function overlookingReplays() {
  const seen = new Set();
  return (request, forward) => {
    const form = new URLSearchParams(request.body);
    const token = !form.has('scope') && form.get('refresh_token');
    const isReplay = token && seen.has(token);
    seen.add(token);
    return isReplay ? REFUSAL : forward(request);
  };
}

/** Needs no token to be found. */
// biome-ignore format: a table reads best with one row to a line
export const PUBLIC_FAULTS = [
  ['an old version', 'DISC-02 DISC-03', () => onDocument(CONTEXT, set({ pcp_version: '0.2' }))],
  ['end-to-end encryption with host keys', 'DISC-02', () => onDocument(CONTEXT, ({ encryption }) => set({ e2e: true })(encryption))],
  ["an organization's personal context", 'DISC-04', () => onDocument(CONTEXT, set({ kind: 'personal', controller_type: 'org' }))],
  ['a root document with a kind', 'DISC-07', () => onDocument(ROOT, set({ kind: 'team' }))],
  ['a web page for every unknown path', 'DISC-08 AUTH-16 AUTH-44', () => onReply((_, { status }) => status === 404, set(PAGE))],
  ['a resource with a trailing slash', 'DISC-09 AUTH-07', () => onDocument(RESOURCE, (json) => set({ resource: `${json.resource}/` })(json))],
  ['a stale issuer hint', 'DISC-11', () => onDocument(CONTEXT, set({ authorization_server: 'https://old.invalid' }))],
  ['an SSE endpoint', 'DISC-12', () => onDocument(CONTEXT, set({ sse_endpoint: '/sse' }))],
  ['a route that is not served', 'DISC-13', ({ proxy }) => onDocument(CONTEXT, set({ alternate_endpoints: [`${proxy.origin}/gone`] }))],
  ['a claim without export', 'DISC-14', () => onDocument(CONTEXT, set({ conformance: ['team'], export: false }))],
  ['a token endpoint without TLS', 'AUTH-05', () => onDocument(ISSUER, set({ token_endpoint: 'http://plain.invalid/token' }))],
  ['no look at Origin', 'AUTH-06 SEC-07', () => onRequest(({ url }) => url.endsWith('/mcp'), dropHeader('origin'))],
  ['offline_access among the scopes', 'AUTH-07 AUTH-11', () => onDocument(RESOURCE, (json) => json.scopes_supported.push('offline_access'))],
  ['a context at the bare origin', 'AUTH-09', ({ url }) => onDocument(/protected-resource$/, set({ resource: url }))],
  ['no challenge', 'AUTH-10 AUTH-11 AUTH-12', () => onReply(always, dropHeader('www-authenticate'))],
  ['no token needed', 'AUTH-10 AUTH-11 SEC-08', ({ tokens }) => mistake(undefined, tokens.main)],
  ['plain PKCE on offer', 'AUTH-13', () => onDocument(ISSUER, set({ code_challenge_methods_supported: ['plain'] }))],
  ['metadata as plain text', 'AUTH-14', () => onReply(({ url }) => ISSUER.test(url), ({ headers }) => set({ 'content-type': 'text/plain' })(headers))],
  ['metadata closed to browsers', 'AUTH-15', () => onReply(always, dropHeader('access-control-allow-origin'))],
  ['no client documents', 'AUTH-18', () => onDocument(ISSUER, drop('client_id_metadata_document_supported'))],
  ['no revocation', 'AUTH-29', () => onDocument(ISSUER, drop('revocation_endpoint'))],
  ['no look at Host', 'SEC-06', () => onRequest(always, dropHeader('host'))],
  ['a reserved connection id', 'TOOL-02', () => onDocument(CONTEXT, set({ connections: ['audit'] }))],
];

/** Needs tokens and writes. The faults of one group do not disturb each other. */
// biome-ignore format: a table reads best with one row to a line
export const FAULT_GROUPS = [
  [
    ['sensitive pages in searches', 'MEM-17 SCOPE-02', ({ tokens }) => mistake(tokens.narrow, tokens.main, calls(/memory_search/))],
    ["another context's token accepted", 'AUTH-25', ({ tokens }) => mistake(tokens.other, tokens.main, ({ url }) => url === '/c/team/mcp')],
    ['no framing', 'SEC-10 SEC-11', () => inText((text) => text.replace(/<\/?memory_data[^>]*>/g, ''))],
    ['queries in the log', 'AUD-04', () => logging(({ query }) => query)],
    ['a dotted tool name', 'TOOL-01', () => onListedTool('page_move', set({ name: 'page_move.now' }))],
    ['a tool without a title', 'TOOL-04', () => onListedTool('memory_list', drop('title'))],
    ['a combinator in an input', 'TOOL-05', () => onListedTool('memory_read', ({ inputSchema }) => set({ oneOf: [{}] })(inputSchema))],
    ['PCP not declared', 'TOOL-16', () => onResult(/initialize/, set({ capabilities: { tools: {} } }))],
    ['no instructions', 'TOOL-17', () => onResult(/initialize/, drop('instructions'))],
    ['expected_updated ignored', 'TOOL-13', () => onWrite(drop('expected_updated'))],
    ['paths repaired', 'MEM-01', () => onWrite((args) => set({ path: args.path.replace(' ', '-') })(args))],
    ['a sign-in page that can be framed', 'SEC-03', () => onReply(always, dropHeader('content-security-policy'))],
    ['a token taken from the URL', 'AUTH-23', ({ tokens }) => mistake(undefined, tokens.narrow, ({ url }) => url.includes('access_token'))],
    ['the wrong error for a foreign resource', 'AUTH-24', () => inRedirect('invalid_target', 'invalid_request')],
    ['paths that differ only in case', 'MEM-02', () => onWrite((args) => set({ path: args.path.replace(/\/[A-Z]+$/, (name) => name.toLowerCase()) })(args))],
    ['a forged stamp kept', 'MEM-09', () => onOutput(/memory_read/, ({ frontmatter }) => set({ recorded_at: '2001-02-03T04:05:06Z' })(frontmatter))],
    ['a reserved namespace served', 'PROF-08', () => onDocument(CONTEXT, set({ profile_extensions: ['pcp.legal'] }))],
    ['a client trusted without its document', 'AUTH-19', () => onReply(({ url }) => url.includes('client.json'), (reply, { url }) => set({ status: 303, headers: { location: queryOf(url).get('redirect_uri') } })(reply))],
    ['a session required', 'AUTH-03', requiringSession],
  ],
  [
    ['sensitive pages readable by path', 'SCOPE-02 TOOL-10', ({ tokens }) => mistake(tokens.narrow, tokens.main, calls(/memory_read/))],
    ['markup not escaped', 'SEC-10', () => inText((text) => text.replaceAll('&lt;', '<').replaceAll('&gt;', '>'))],
    ['hashed paths in the log', 'AUD-04', () => logging(({ path }) => createHash('sha256').update(`${path}`).digest('hex'))],
    ['no access list in listings', 'MEM-13 MEM-15 SCOPE-04', ({ tokens }) => mistake(tokens.member, tokens.main, calls(/memory_list/))],
    ['writing gives reading', 'SCOPE-01', ({ tokens }) => mistake(tokens.writeOnly, tokens.main, calls(/memory_read/))],
    ['an agent with rights of its own', 'SCOPE-06', ({ tokens }) => mistake(tokens.agent, tokens.main, calls(/memory_read/))],
    ['a proposal reported as applied', 'MEM-14', () => onOutput(/memory_write/, set({ applied: true }))],
    ['archived pages in searches', 'MEM-18', () => onRequest(calls(/memory_search/), ({ args }) => set({ include_archived: true })(args))],
    ['as_of ignored', 'MEM-19', () => onRequest(calls(/memory_search/), ({ args }) => drop('as_of')(args))],
    ['a brief that omits in silence', 'TOOL-11', () => onOutput(/context_brief/, set({ omitted: [] }))],
    ['failures in text only', 'TOOL-09 PROF-03', () => onFailure(drop('structuredContent'))],
    ['erasure with no dry run', 'TOOL-18', () => onOutput(/erase_request/, set({ dry_run: false }))],
    ['an export of everything', 'TOOL-19', ({ tokens }) => mistake(tokens.writeOnly, tokens.main, calls(/export_create/))],
    ["a body's frontmatter ignored", 'MEM-05', () => onWrite((args) => set({ body: args.body.replace(/^---\n.*---\n/s, '') })(args))],
    ['an edit that makes a page normal', 'MEM-06', () => onWrite(({ path, frontmatter }) => path.startsWith('pcp-') && set({ sensitivity: 'normal', ...frontmatter })(frontmatter))],
    ['no new sensitive page from a writer', 'MEM-22', ({ tokens }) => onReply(({ token, args }) => token === tokens.narrow && args?.frontmatter?.sensitivity === 'sensitive', ({ json }) => set({ result: FORBIDDEN })(json))],
    ["a member's log that tells", 'AUD-06', ({ tokens }) => onOutput(/audit_list/, ({ entries }, { token }) => token === tokens.member && entries.forEach(set({ partitions: ['closed'] })))],
    ['a conflict that quotes the page', 'SEC-12', quotingInConflicts],
    ['a required tool not listed', 'TOOL-03', () => onResult(/tools\/list/, (result) => set({ tools: result.tools.filter(({ name }) => name !== 'review_list') })(result))],
  ],
  [
    ['sensitive pages writable', 'MEM-07 MEM-08', ({ tokens }) => mistake(tokens.narrow, tokens.main, calls(/memory_write/))],
    ['style pages left normal', 'MEM-21', () => onWrite(({ path, frontmatter }) => path.startsWith('style/') && set({ sensitivity: 'normal' })(frontmatter))],
    ['failures not logged', 'AUD-05', () => onOutput(/audit_list/, (log) => set({ entries: log.entries.filter(({ outcome }) => outcome === 'ok') })(log))],
    ['log entries without a channel', 'AUD-03 EXP-04 TOOL-06', () => onOutput(/audit_list/, ({ entries }) => entries.forEach(drop('channel')))],
    ['failures without a code', 'TOOL-08', () => onFailure(({ content: [block] }) => set({ text: 'It failed.' })(block))],
    ['local times', 'MEM-04 MEM-10', () => onOutput(/memory_read/, ({ frontmatter }) => set({ recorded_at: '2026-01-01 12:00:00' })(frontmatter))],
    ['outdated pages without dates', 'MEM-11', () => onOutput(/memory_search/, ({ results }) => results.forEach(drop('valid_until')))],
    ['the path winning over the id', 'TOOL-12', () => onRequest(calls(/memory_read/), ({ args }) => args.path && drop('id')(args))],
    ["an agent's human left out", 'SCOPE-07', () => onOutput(/memory_read/, ({ frontmatter }) => drop('on_behalf_of')(frontmatter.source))],
    ['pages shared between contexts', 'CTX-06', ({ tokens }) => together([onRequest(({ token, tool }) => token === tokens.other && tool === 'memory_list', set({ url: '/c/team/mcp' })), mistake(tokens.other, tokens.main, calls(/memory_list/))].reverse())],
    ['the newer revision refused', 'AUTH-02', () => onReply(({ headers }) => headers['mcp-method'] && headers.authorization, set({ status: 400 }))],
    ['a scope refusal as an unknown tool', 'AUTH-36 AUTH-38', () => onReply(({ tool }, { status }) => tool === 'audit_list' && status === 403, set({ status: 200, json: { jsonrpc: '2.0', error: { code: -32602 } } }))],
    ['a subject split into words', 'ERA-02', () => onRequest(calls(/erase_request/), ({ args }) => set({ subject: args.subject.split(' ')[0] })(args))],
    ['no iss', 'AUTH-34', () => inRedirect(/&iss=[^&]*/, '')],
    ['a code without PKCE', 'AUTH-21', () => inRedirect('error=invalid_request', 'code=1')],
    ['any redirect matched', 'AUTH-22', () => onReply(({ url }) => url.includes('further'), (reply, { url }) => set({ status: 303, headers: { location: queryOf(url).get('redirect_uri') } })(reply))],
    ['a client document fetched from loopback', 'AUTH-19', () => onReply(({ url }) => url.includes('client_id=http%3A'), (_, { url }) => fetch(queryOf(url).get('client_id')))],
    ['a challenge about one page', 'AUTH-37 TOOL-10', ({ tokens }) => onReply(({ token, args }) => token === tokens.narrow && args?.id, set({ status: 403 }))],
    ['expiry ignored', 'ERA-07 MEM-18', () => onWrite(({ frontmatter }) => drop('expires')(frontmatter))],
    ['no access list for writes', 'MEM-12 MEM-13 MEM-14 SCOPE-04', ({ tokens }) => mistake(tokens.member, tokens.main, calls(/memory_write/))],
    ['any redirect registered', 'AUTH-20', () => onReply(({ url }, { status }) => url === '/oauth/register' && status === 400, set({ status: 201, json: { client_id: 'any' } }))],
    ['a copy beside the frame', 'SEC-10', () => onResult(/memory_read/, ({ content, structuredContent }) => content.push({ type: 'text', text: JSON.stringify(structuredContent) }))],
    ['extension tools that discovery hides', 'TOOL-15', () => onDocument(CONTEXT, drop('extensions'))],
    ['a profile with a stray member', 'PROF-02', () => onOutput(/profile_get/, ({ profile }) => set({ salary: 1 })(profile))],
  ],
];

/** Needs a person's approval. */
// biome-ignore format: a table reads best with one row to a line
export const GRANT_FAULT_GROUPS = [
  [
    ['tokens that last a day', 'AUTH-33', () => onDocument(/oauth\/token/, set({ expires_in: 86_400 }))],
    ['a refresh that widens', 'AUTH-32', () => onReply(({ body }) => body.includes('audit%3Aread'), set({ status: 200, json: { access_token: 'a', scope: 'audit:read' } }))],
    ['a code that works twice', 'AUTH-22', () => onReply(({ body }) => body.includes('code_verifier'), set({ status: 200 }))],
    ['no rotation', 'AUTH-30', () => onReply(({ body }) => body.includes('refresh_token='), ({ json }) => drop('refresh_token')(json))],
  ],
  [
    ['a revocation that does nothing', 'AUTH-28', () => onRequest(({ url }) => url === '/oauth/revoke', (request) => set({ body: request.body.replace('token=', 'token=x') })(request))],
    ['a replay without consequence', 'AUTH-31', overlookingReplays],
  ],
];
