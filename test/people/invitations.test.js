import { expect, it } from 'vitest';
import { asStdioClient } from '../../src/mcp/stdio.ts';
import { DAY } from '../../src/pcp/time.ts';
import { listAudit } from '../../src/people/audit.ts';
import { inviteToHost } from '../../src/people/context-invitations.ts';
import { inviteMember } from '../../src/people/invitations.ts';
import { addMember, listMembers, removeMember, updateMember } from '../../src/people/members.ts';
import { listContexts, startRecoveryOf } from '../../src/people/operator.ts';
import { acceptTransfer, offerTransfer, showTransfer } from '../../src/people/transfer.ts';
import { enrolmentLink } from '../../src/web/enrolment-link.ts';
import { apiAt } from '../api/client.js';
import { newClient, startEnrolled, statusWith, Visitor } from '../oauth/flow.js';
import { OWNER } from '../support/browser.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';

const ANA = { name: 'Ana', password: 'another four plain words' };
const refused = (promise, code) => expect(promise).rejects.toMatchObject({ code });

async function addressesOf(visitor) {
  const { text } = await visitor.get('/');
  return [...text.matchAll(/address">http:\/\/[^/]+([^<]+)/g)].map((match) => match[1]);
}

async function invite(team, id) {
  await team.add(id, 'editor');
  return (await team.asOwner(inviteMember, { id })).path;
}

async function startWithAna(options) {
  const holdall = await startEnrolled(options);
  const team = await addContext(holdall);
  const ana = new Visitor(holdall.origin);
  const link = await invite(team, 'ana');
  expect((await ana.enrol(link, ANA)).status).toBe(303);
  return { holdall, team, ana, link };
}

onEachDatabase('invitations', (database) => {
  it('bind a new account once, which then connects assistants to that context only', async () => {
    const { holdall, team, ana, link } = await startWithAna({ database });
    expect(await addressesOf(ana)).toEqual(['/c/team/mcp']);
    expect(await addressesOf(holdall.owner)).toEqual(['/mcp', '/c/team/mcp']);
    expect((await new Visitor(holdall.origin).get(link)).status).toBe(404);
    await refused(team.asOwner(inviteMember, { id: 'ana' }), 'conflict');

    const client = await newClient({ ...holdall, owner: ana });
    expect((await client.ask()).status).toBe(403);
    const tokens = await client.connect({ resource: team.url });
    expect(tokens.scope.split(' ').sort()).toEqual([
      'memory:propose',
      'memory:read',
      'profile.team:read',
    ]);
    expect(await statusWith(team.url, tokens.access_token)).toBe(200);

    await team.asOwner(removeMember, { id: 'ana' });
    expect((await client.refresh(tokens)).status).toBe(400);
    expect(await addressesOf(ana)).toEqual([]);
  });

  it('give a person a context that neither the operator nor a team can use', async () => {
    const { holdall, team, ana } = await startWithAna({ database });
    const { host } = holdall;
    const { path } = await inviteToHost(host);
    expect((await ana.get(path)).text).toContain('Signed in as');
    expect((await ana.post(path, {})).status).toBe(303);
    expect((await ana.get(path)).status).toBe(404);

    const { handle, kind, yours } = (await listContexts(host)).at(-1);
    expect({ kind, yours }).toEqual({ kind: 'personal', yours: false });
    expect(handle).toMatch(/^p[0-9a-f]{20}$/);
    expect(await addressesOf(ana)).toEqual(['/c/team/mcp', `/c/${handle}/mcp`]);
    expect(await addressesOf(holdall.owner)).toEqual(['/mcp', '/c/team/mcp']);
    const hers = await host.store.host.contexts.byHandle(handle);
    await refused(host.gate.asOperator(hers), 'forbidden');
    await refused(asStdioClient(host, hers, 'desktop'), 'forbidden');
    const inTeam = [await team.asOwner(listAudit), await team.asOwner(listMembers)];
    expect(JSON.stringify(inTeam)).not.toMatch(new RegExp(`${handle}|${hers.id}`));

    const recovery = await startRecoveryOf(host, 'ana');
    const fresh = { name: 'Ana', password: 'a third set of words' };
    expect((await new Visitor(holdall.origin).enrol(recovery.path, fresh)).status).toBe(303);
    expect(await ana.isSignedIn()).toBe(false);
    const herself = await host.gate.byPrincipal(hers, 'human:owner');
    const log = await host.runner.run(herself, listAudit, { principal: 'service:operator' });
    expect(log.entries.map(({ action }) => action)).toEqual(['account.start_recovery']);
  });
});

it('keeps a link through mistakes, and ends it by age, replacement or removal', async () => {
  const holdall = await startEnrolled();
  const team = await addContext(holdall);
  const visitor = new Visitor(holdall.origin);
  const first = await invite(team, 'ana');
  for (const path of [first, (await inviteToHost(holdall.host)).path]) {
    const taken = await visitor.enrol(path, { ...ANA, name: OWNER.name.toUpperCase() });
    expect(taken.text).toContain('an account has that name');
    expect((await visitor.enrol(path, { ...ANA, password: 'short' })).status).toBe(400);
    expect((await visitor.get(path)).status).toBe(200);
  }
  await holdall.owner.get(first);
  expect((await holdall.owner.post(first, {})).text).toContain('is a member already');
  expect((await visitor.get(first.replace('/join', '/enrol'))).status).toBe(404);

  const { path: second } = await team.asOwner(inviteMember, { id: 'ana' });
  expect((await visitor.get(first)).status).toBe(404);
  const bens = await invite(team, 'ben');
  await team.asOwner(removeMember, { id: 'ben' });
  expect((await visitor.get(bens)).status).toBe(404);
  expect((await visitor.get(second)).status).toBe(200);
  holdall.clock.advance(7 * DAY);
  expect((await visitor.get(second)).status).toBe(404);
});

it('binds the contexts that were made before the operator enrolled', async () => {
  const holdall = await startHoldall();
  const team = await addContext(holdall, { organization: 'Example Ltd' });
  await refused(invite(team, 'ana'), 'conflict');
  const owner = new Visitor(holdall.origin);
  const link = await enrolmentLink(holdall.host, holdall.origin);
  expect((await owner.get(link.replace('/enrol', '/join'))).status).toBe(404);
  await owner.enrol(link);
  expect(await addressesOf(owner)).toEqual(['/mcp', '/c/team/mcp']);
});

it('moves control only when both sides agree', async () => {
  const { holdall, team, ana } = await startWithAna();
  const answer = { organization: 'Example Ltd' };
  const hers = apiAt(holdall, 'team', { cookie: ana.cookie, origin: holdall.origin });
  expect(await hers.status('POST /transfer/accept', answer)).toBe(404);
  await refused(team.as('human:ana', offerTransfer, { to: 'ana' }), 'forbidden');
  await refused(holdall.asOwner(offerTransfer, { to: 'owner', organization: 'X' }), 'unsupported');

  const pending = await invite(team, 'ben');
  await team.asOwner(offerTransfer, { to: 'ana', organization: 'Example Ltd' });
  await refused(team.asOwner(acceptTransfer, { organization: 'Example Ltd' }), 'not_found');
  expect(await team.as('human:ben', showTransfer)).toEqual({ offer: null });
  expect(await hers.ok('GET /transfer')).toEqual({ offer: { to: 'human:ana', ...answer } });
  expect(await hers.status('POST /transfer/accept', {})).toBe(404);
  expect((await team.context()).controller).toBe('human:owner');

  await hers.ok('POST /transfer/accept', answer);
  expect((await team.context()).controller).toBe('org:example-ltd');
  await refused(team.asOwner(listMembers), 'forbidden');
  await refused(team.as('human:owner', addMember, { id: 'cy' }), 'forbidden');
  expect((await ana.get(pending)).status).toBe(404);
  const { entries } = await team.as('human:ana', listAudit);
  const done = entries.filter(
    ({ outcome, action }) => outcome === 'ok' && /\.(offer_)?transfer/.test(action),
  );
  expect(done.map(({ principal }) => principal)).toEqual(['human:ana', 'human:owner']);
});

it.each([
  ['demoted', updateMember, { admin: false }],
  ['suspended', updateMember, { status: 'suspended' }],
  ['removed', removeMember, {}],
])('leaves an admin who is %s no link or offer to come back by', async (_, operation, change) => {
  const holdall = await startEnrolled();
  const firm = await addContext(holdall, { organization: 'Example Ltd' });
  await firm.add('ana', undefined, { admin: true });
  await firm.as('human:ana', addMember, { id: 'spare', admin: true });
  const { path } = await firm.as('human:ana', inviteMember, { id: 'spare' });
  await firm.as('human:ana', offerTransfer, { to: 'ana' });
  const linkStatus = async () => (await new Visitor(holdall.origin).get(path)).status;

  await firm.add('ben');
  await firm.asOwner(removeMember, { id: 'ben' });
  expect(await linkStatus()).toBe(200);
  expect(await firm.asOwner(showTransfer)).toEqual({ offer: { to: 'human:ana' } });

  await firm.asOwner(operation, { id: 'ana', ...change });
  expect(await linkStatus()).toBe(404);
  expect(await firm.asOwner(showTransfer)).toEqual({ offer: null });
});
