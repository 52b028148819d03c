import { expect, it } from 'vitest';
import { createManagementToken } from '../../src/people/management-tokens.ts';
import { CUSTODY, openHeld } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { addContext } from '../support/team.js';
import { bearer, scriptAt } from './client.js';

it('restores an upload only into an empty context, and only past its warnings', async () => {
  const holdall = await startHoldall();
  const source = await scriptAt(holdall);
  await source.ok('POST /pages', { body: 'Plums.', frontmatter: { title: 'Fruit' } });
  await source.ok('POST /exports', {});
  const [{ id }] = (await source.ok('GET /exports')).exports;
  const at = `${holdall.origin}/api/contexts`;
  const held = await fetch(`${at}/me/exports/${id}/archive`, { headers: bearer(source.token) });
  const bytes = await held.arrayBuffer();
  const archive = CUSTODY === 'user' ? await openHeld(bytes) : bytes;

  const team = await addContext(holdall);
  const target = await scriptAt(holdall, 'team', team);
  async function restore(token, body, query = '') {
    const headers = { ...bearer(token), 'content-type': 'application/octet-stream' };
    const url = `${at}/team/restore?name=a.zip${query}`;
    return (await fetch(url, { method: 'POST', headers, body })).json();
  }
  const refusalOf = async (...request) => (await restore(...request)).error.message;

  expect(await restore(target.token, 'no archive')).toMatchObject({
    error: { code: 'invalid_input' },
    report: { mode: 'restore', status: 'rejected' },
  });
  expect(await refusalOf(target.token, archive)).toContain('becomes a personal context');
  await team.add('ana', 'editor');
  const hers = await team.as('human:ana', createManagementToken, { name: 'hers' });
  expect((await restore(hers.token, archive)).error.code).toBe('forbidden');
  expect(await refusalOf(target.token, archive)).toContain('other members');
  await target.ok('DELETE /principals/human:ana');
  expect((await target.ok('GET /pages')).total).toBe(0);

  const { report } = await restore(target.token, archive, '&accept_warnings=true');
  expect(report).toMatchObject({ status: 'complete', counts: { created: 1 } });
  expect((await target.ok('GET /pages')).total).toBe(1);
});
