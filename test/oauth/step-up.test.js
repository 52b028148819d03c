import { expect, test } from 'vitest';
import { MINUTE } from '../../src/pcp/time.ts';
import { editGrant } from '../../src/people/grant-changes.ts';
import { revokeGrant } from '../../src/people/grants.ts';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { onEachDatabase } from '../support/places.js';
import {
  auditOf,
  checkboxes,
  grantsOf,
  newClient,
  settingsOn,
  startWithClient,
  statusWith,
} from './flow.js';

const READ = { scope: 'memory:read' };
const AUDIT = { scope: 'audit:read' };

async function statusOfCall({ url }, { access_token }, tool) {
  return (await postMcp(url, access_token, toolCall(tool))).status;
}

onEachDatabase('changing a grant', (database) => {
  test('A16: step-up shows what is new and what is held, and keeps the grant’s id', async () => {
    const { holdall, client } = await startWithClient({ database });
    const before = await client.connect(READ);
    const [{ id }] = await grantsOf(holdall);
    expect(await statusOfCall(holdall, before, 'audit_list')).toBe(403);

    const page = await client.ask(AUDIT);
    expect(page.text).toMatch(/It now also asks to.*audit:read.*Already allowed.*memory:read/s);
    const after = await client.connect(AUDIT);
    expect(after.scope).toBe('memory:read audit:read');
    expect(await grantsOf(holdall)).toMatchObject([{ id, scopes: ['memory:read', 'audit:read'] }]);

    // Another window may still hold the earlier tokens.
    expect(await statusOfCall(holdall, before, 'audit_list')).toBe(200);
    expect((await client.refresh(before)).status).toBe(200);
    const entry = (await auditOf(holdall)).find(({ action }) => action === 'grant.update');
    expect(entry).toMatchObject({ categories: ['grant'], object_ids: [id], outcome: 'ok' });
  });

  test('a step-up whose code is never redeemed does not end the grant', async () => {
    const { holdall, client } = await startWithClient({ database });
    const tokens = await client.connect(READ);
    await client.code(AUDIT);
    holdall.clock.advance(10 * MINUTE);
    expect(await statusWith(holdall.url, tokens.access_token)).toBe(200);
  });

  test('A16: the owner widens and narrows a grant under the tokens that are out', async () => {
    const { holdall, client } = await startWithClient({ database });
    // This client repeats its first scope at every refresh.
    const { body: tokens } = await client.refresh(await client.connect(READ), READ);
    const [{ id }] = await grantsOf(holdall);

    await holdall.asOwner(editGrant, { id, add: ['audit:read'] });
    expect(await statusOfCall(holdall, tokens, 'audit_list')).toBe(200);
    const { body: next } = await client.refresh(tokens, READ);
    expect(next.scope).toBe('memory:read audit:read');

    await holdall.asOwner(editGrant, { id, remove: ['memory:read'] });
    expect(await statusOfCall(holdall, next, 'memory_list')).toBe(403);
    expect((await client.refresh(next, READ)).body.scope).toBe('audit:read');
    const updates = (await auditOf(holdall)).filter(({ action }) => action === 'grant.update');
    expect(updates.map((entry) => entry.object_ids)).toEqual([[id], [id]]);
  });
});

test('repeating a request that the owner changed at consent narrows nothing', async () => {
  const { client } = await startWithClient();
  const asked = { scope: 'memory:read memory:write' };
  const tokens = await client.connect(asked, ['memory:read', 'audit:read']);
  expect((await client.refresh(tokens, asked)).body.scope).toBe('memory:read audit:read');
});

test('a second device gets a grant of its own, and the first one’s stays as it is', async () => {
  const { holdall, client } = await startWithClient();
  await client.connect(READ, ['memory:read', 'profile.health:read']);
  const [first] = await grantsOf(holdall);

  const same = await client.ask(READ);
  expect(settingsOn(same).holdall_connection).toBeUndefined();
  expect(same.text).toContain(`holdall_connection=${first.id}`);
  expect(checkboxes(same, { ticked: true })).toEqual(['memory:read']);

  expect((await client.ask(AUDIT)).text).toContain('holdall_connection=new');
  const second = await client.connect({ ...AUDIT, holdall_connection: 'new' });
  expect(second.scope).toBe('audit:read');
  expect(await grantsOf(holdall)).toMatchObject([first, { scopes: ['audit:read'] }]);

  const unclear = await client.ask({ scope: 'memory:write' });
  expect(settingsOn(unclear).holdall_connection).toBeUndefined();
});

test('consent updates no grant that is another client’s, has ended or was never taken up', async () => {
  const { holdall, client } = await startWithClient();
  await (await newClient(holdall)).connect(READ);
  await client.connect(READ);
  await client.code(READ);
  await holdall.asOwner(revokeGrant, { id: (await grantsOf(holdall))[1].id });

  const before = await grantsOf(holdall);
  for (const { id } of before) {
    const fields = { decision: 'allow', ...AUDIT, holdall_connection: id };
    const page = await holdall.owner.post(client.authorizePath(AUDIT), fields);
    expect(page).toMatchObject({ status: 400, location: null });
  }
  expect(await grantsOf(holdall)).toEqual(before);
});

test('an edit that is unsound, or comes from the client, changes nothing', async () => {
  const { holdall, client } = await startWithClient();
  const { access_token } = await client.connect(READ);
  const [grant] = await grantsOf(holdall);
  const { id } = grant;
  const edits = [
    [{ remove: ['memory:read'] }, 'revoke it instead'],
    [{ add: ['ext.page:write'] }, 'nothing without memory:write'],
    [{ add: ['conn.mail:read'] }, 'no scope of this context'],
    [{ id: 'gr_unknown', add: ['audit:read'] }, 'no grant has that id'],
  ];
  for (const [edit, reason] of edits) {
    await expect(holdall.asOwner(editGrant, { id, ...edit })).rejects.toThrow(reason);
  }
  const { gate, runner } = holdall.host;
  const byClient = runner.run(await gate.byToken(access_token), editGrant, { id, ...AUDIT });
  await expect(byClient).rejects.toMatchObject({ code: 'forbidden' });
  expect(await grantsOf(holdall)).toMatchObject([{ scopes: ['memory:read'] }]);

  await holdall.asOwner(revokeGrant, { id });
  await expect(holdall.asOwner(editGrant, { id, add: ['audit:read'] })).rejects.toThrow('ended');
});
