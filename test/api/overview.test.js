import { expect, it } from 'vitest';
import { DAY } from '../../src/pcp/time.ts';
import { createManagementToken } from '../../src/people/management-tokens.ts';
import { startEnrolled } from '../oauth/flow.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';
import { apiAt, bearer, scriptAt } from './client.js';

const write = (api, path, frontmatter) =>
  api.ok('POST /page', { path, body: 'Plums.', frontmatter: { title: path, ...frontmatter } });
const pathsOf = (pages) => pages.map(({ path }) => path).sort();

/** A team in which Ana may read the default bucket, but not the owner's. */
async function startTeam(database) {
  const holdall = await startHoldall({ database });
  const team = await addContext(holdall);
  await team.add('ana', 'editor');
  const owner = await scriptAt(holdall, 'team', team);
  const { token } = await team.as('human:ana', createManagementToken, { name: 'hers' });
  const ana = apiAt(holdall, 'team', bearer(token));
  await owner.ok('POST /partitions', { name: 'board' });
  await write(owner, 'open', { tags: ['Fruit'] });
  await write(owner, 'delicate', { sensitivity: 'sensitive' });
  await write(owner, 'minutes', { partition: 'board', tags: ['fruit', 'merger'] });
  return { holdall, team, owner, ana };
}

onEachDatabase('the overview', (database) => {
  it('previews exactly what a grant sees, logged as the viewer', async () => {
    const { owner, team } = await startTeam(database);
    const assistant = await team.connect(undefined, { partitions: [{ name: 'default' }] });
    const { id } = (await owner.ok('GET /grants')).grants.find(({ kind }) => kind === 'token');

    expect(pathsOf((await owner.ok(`GET /grants/${id}/pages`)).pages)).toEqual(['open']);
    for (const path of ['delicate', 'minutes']) {
      expect(await owner.status(`GET /grants/${id}/page?path=${path}`)).toBe(404);
    }
    const { results } = await owner.ok(`POST /grants/${id}/search`, { query: 'plums' });
    const [entry] = (await owner.ok('GET /audit')).entries;
    expect(entry).toMatchObject({ action: 'preview.memory_search', client: 'api:script' });
    expect((await owner.ok(`GET /audit?grant=${id}`)).entries).toEqual([]);
    expect(results).toEqual((await assistant.call('memory_search', { query: 'plums' })).results);

    await owner.ok(`PATCH /grants/${id}`, { scopes: ['memory:write'] });
    expect(await owner.status(`GET /grants/${id}/pages`)).toBe(403);
    await owner.ok(`DELETE /grants/${id}`);
    expect(await owner.status(`GET /grants/${id}/pages`)).toBe(409);
  });

  it('lends the viewer none of a grant’s rights', async () => {
    const { owner, ana } = await startTeam(database);
    const { name } = await ana.ok('POST /partitions', { label: 'Hers' });
    await write(ana, 'diary', { partition: name });
    const hers = (await ana.ok('POST /tokens', { name: 'a' })).grant.id;
    const his = (await owner.ok('POST /tokens', { name: 'b' })).grant.id;
    expect(pathsOf((await ana.ok(`GET /grants/${hers}/pages`)).pages)).toEqual(['diary', 'open']);
    expect(pathsOf((await owner.ok(`GET /grants/${hers}/pages`)).pages)).toEqual(['open']);
    expect(await ana.status(`GET /grants/${his}/pages`)).toBe(404);
  });

  it('previews the proposals of the grant’s person, and not the viewer’s', async () => {
    const { owner, ana } = await startTeam(database);
    const propose = (api, path) =>
      api.ok('POST /proposals', { path, body: 'Plums.', frontmatter: { title: path } });
    await propose(owner, 'his');
    await propose(ana, 'hers');
    const { id } = (await ana.ok('POST /tokens', { name: 'a' })).grant;
    const { pages } = await owner.ok(`GET /grants/${id}/pages?include_review=proposed`);
    expect(pathsOf(pages)).toEqual(['hers', 'open']);
    expect(await owner.status(`GET /grants/${id}/page?path=his`)).toBe(404);
  });

  it('counts tags and names pages only where the viewer may read them', async () => {
    const { owner, ana } = await startTeam(database);
    expect((await owner.ok('GET /facets')).tags).toEqual([
      { name: 'fruit', pages: 2 },
      { name: 'merger', pages: 1 },
    ]);
    expect((await ana.ok('GET /facets')).tags).toEqual([{ name: 'fruit', pages: 1 }]);

    const { name } = await ana.ok('POST /partitions', { label: 'Hers' });
    await write(ana, 'diary', { partition: name });
    const titles = (await owner.ok('GET /audit/named')).pages.map(({ title }) => title);
    expect(titles.sort()).toEqual(['delicate', 'minutes', 'open']);
    const { entries } = await owner.ok('GET /audit/named?by_client=false');
    expect(entries.filter(({ grant }) => grant)).toEqual([]);
  });

  it('counts assistants’ calls by day, and for a member only their own', async () => {
    const { holdall, team, owner, ana } = await startTeam(database);
    holdall.clock.stop();
    const assistant = await team.connect(undefined, { scopes: ['memory:read', 'memory:write'] });
    await assistant.call('memory_write', { path: 'a', body: 'A.', frontmatter: { title: 'A' } });
    holdall.clock.advance(DAY);
    await assistant.call('memory_list', {});
    expect((await owner.ok('GET /activity?days=2')).days).toMatchObject([
      { read: 0, changed: 1 },
      { read: 1, changed: 0 },
    ]);
    expect((await ana.ok('GET /activity?days=1')).days).toMatchObject([{ read: 0 }]);
  });
});

it('lets only the operator create a context, in their own browser', async () => {
  const holdall = await startEnrolled();
  const { cookie } = holdall.owner;
  const wish = { handle: 'studio', kind: 'team' };
  const from = (headers) => apiAt(holdall, '', headers);
  const { token } = await scriptAt(holdall);
  const browser = from({ cookie, origin: holdall.origin });

  expect(await from({}).status('POST', wish)).toBe(401);
  expect(await from({ cookie }).status('POST', wish)).toBe(403);
  expect(await from({ cookie, ...bearer(token) }).status('POST', wish)).toBe(403);
  expect(await browser.status('POST', { ...wish, knid: 'work' })).toBe(400);
  expect(await browser.ok('POST', wish)).toEqual({ handle: 'studio' });
  expect(await browser.status('POST', wish)).toBe(409);
});
