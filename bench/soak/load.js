import { Agent } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { bareClient } from '../clients.js';
import { textMaker } from '../text.js';
import { signIn } from './sign-in.js';

const SCOPES = [
  'profile.core:read',
  'memory:read',
  'memory:write',
  'ext.page:write',
  'export:read',
];
/** Longer than the server takes to notice a change. */
const SUBSCRIPTION_MS = 1500;

/** The work of assistants on a memory that keeps its size. `done` counts it by kind. */
export async function startLoad(server, pageCount) {
  const text = textMaker(1);
  const grant = await signIn(server, SCOPES);
  const agent = new Agent({ keepAlive: true });
  const connect = () => bareClient({ url: server.url, token: grant.token(), agent });
  let client = connect();
  const paths = [];
  const done = {};
  let written = 0;
  let picks = 0;
  const somePath = () => paths[(++picks * 7919) % paths.length];

  function counted(kind) {
    done[kind] = (done[kind] ?? 0) + 1;
  }

  async function call(name, args) {
    const result = await client.call(name, args);
    counted(name);
    return result;
  }

  async function addPage() {
    const page = text.page(written++);
    await call('memory_write', page);
    paths.push(page.path);
  }

  async function round() {
    await addPage();
    await call('page_delete', { path: paths.shift() });
    await call('memory_write', { path: somePath(), body: text.sentences() });
    for (let searches = 0; searches < 3; searches++) {
      await call('memory_search', { query: text.query() });
      await call('memory_read', { path: somePath() });
    }
    await call('memory_list', { order: 'recent' });
    await call('context_brief', { focus: text.query() });
  }

  async function subscribe() {
    const requestInit = { headers: { authorization: `Bearer ${grant.token()}` } };
    const listener = new Client(
      { name: 'soak', version: '1' },
      { versionNegotiation: { mode: 'auto' } },
    );
    listener.setNotificationHandler('notifications/resources/list_changed', () =>
      counted('notification'),
    );
    await listener.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }));
    await listener.listen({
      resourcesListChanged: true,
      resourceSubscriptions: ['holdall://profile'],
    });
    await sleep(SUBSCRIPTION_MS);
    await listener.close();
    counted('subscription');
  }

  async function refresh() {
    await grant.refresh();
    client = connect();
    counted('refresh');
  }

  async function download() {
    const { download_url, bytes } = await call('export_create', { include_audit: false });
    if ((await (await fetch(download_url)).arrayBuffer()).byteLength !== bytes) {
      throw new Error('An export was cut short');
    }
  }

  while (paths.length < pageCount) {
    await addPage();
  }
  return { round, subscribe, refresh, download, done };
}
