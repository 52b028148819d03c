import { bindingOf } from '../../src/access/caller.ts';
import { purgePage } from '../../src/memory/delete-page.ts';
import { composePageFile } from '../../src/pcp/page-file.ts';
import { ownerOf } from '../support/custody.js';

export const pathsOf = (result) => (result.results ?? result.pages).map(({ path }) => path);

/** Adds shorthands to an MCP client. */
export function withShorthands(client) {
  return {
    ...client,
    write: (path, body, frontmatter) =>
      client.call('memory_write', { path, body, frontmatter: { title: 'Note', ...frontmatter } }),
    search: (query, more) => client.call('memory_search', { query, ...more }),
    find: async (query, more) => pathsOf(await client.call('memory_search', { query, ...more })),
    list: async (filters) => pathsOf(await client.call('memory_list', filters)),
  };
}

export async function connect(holdall, scopes, options) {
  return withShorthands(await holdall.connect(scopes, options));
}

/** Runs `work` in a transaction of the owner's, as an import would. No background work follows. */
export async function inStore({ host, clock }, work) {
  return host.store.writeContext(
    bindingOf(await ownerOf(host, host.firstContextId), clock()),
    work,
  );
}

export function contentOf({ path, body = '', ...frontmatter }) {
  const defaults = { title: 'Note', updated: '2026-01-01T00:00:00Z' };
  return { path, ...composePageFile({ ...defaults, ...frontmatter }, body) };
}

/** For many pages at once, and for frontmatter that no tool can write. */
export function storePages(holdall, pages) {
  return inStore(holdall, async ({ pageChanges }) => {
    const stored = [];
    for (const page of pages) {
      stored.push(await pageChanges.create(contentOf(page)));
    }
    return stored;
  });
}

export function numbered(count, describe) {
  return Array.from({ length: count }, (_, index) => describe(index));
}

export function purge({ asOwner }, { path }) {
  return asOwner(purgePage, { path });
}
