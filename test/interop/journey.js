// What every client is put through: consent, one write and one search.
import { expect } from 'vitest';
import { listClientProgress } from '../../src/people/client-progress.ts';
import { checkboxes } from '../oauth/flow.js';

export const PAGE = { path: 'travel', body: 'I keep my passport in Đà Lạt ☕ 東京.' };
export const SEARCH = { query: 'passport' };

/** Presses Allow as the owner, and gives the callback that a browser would then be sent to. */
export async function allow({ owner }, authorizationUrl) {
  const { pathname, search } = new URL(authorizationUrl);
  const page = await owner.get(pathname + search);
  expect(page.status, page.text).toBe(200);
  const scope = checkboxes(page, { ticked: true });
  return new URL((await owner.post(pathname + search, { decision: 'allow', scope })).location);
}

export async function writeAndSearch(client) {
  // Knowing the tools makes a client check each result against its schema.
  await client.listTools();
  await client.callTool({ name: 'memory_write', arguments: PAGE });
  return (await client.callTool({ name: 'memory_search', arguments: SEARCH })).structuredContent;
}

/** The page came back whole, under the one grant that OAuth made. */
export async function expectCompleted(holdall, found) {
  expect(found).toMatchObject({ results: [{ path: PAGE.path, snippet: PAGE.body }] });
  const { clients } = await holdall.asOwner(listClientProgress);
  expect(clients).toMatchObject([{ kind: 'oauth', step: 'first_call' }]);
}
