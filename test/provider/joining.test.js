import { expect, test } from 'vitest';
import { inviteMember } from '../../src/people/invitations.ts';
import { linkMember } from '../../src/people/provider/links.ts';
import { showProvider } from '../../src/people/provider/settings.ts';
import { acceptTransfer, offerTransfer } from '../../src/people/transfer.ts';
import { startEnrolled, Visitor } from '../oauth/flow.js';
import { commandAt, runCommand } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { addContext } from '../support/team.js';
import {
  addOrganization,
  CLIENT_SECRET,
  MEMBER,
  SUBJECT,
  startProvider,
} from './loopback-provider.js';

async function invite(team, id) {
  await team.add(id, 'viewer');
  const { path } = await team.asOwner(inviteMember, { id });
  return { path, invitation: path.split('key=')[1] };
}

test('an invitation binds one new subject, once, in its own context', async () => {
  const holdall = await startEnrolled();
  const acme = await addOrganization(holdall);
  const other = await addOrganization(holdall, 'other');
  await other.add('human:new');
  const { path, invitation } = await invite(acme, 'human:new');
  const page = await new Visitor(holdall.origin).get(path);
  expect(page.text).toContain('action="/c/acme/sign-in"');
  expect(page.text).toContain(`name="invitation" value="${invitation}"`);

  const join = async (team, subject) => (await team.signIn(subject, { invitation })).answer;
  expect((await join(other, 'newcomer')).status).toBe(404);
  expect((await join(acme, SUBJECT)).status).toBe(409);
  expect((await join(acme, 'newcomer')).text).toContain(acme.url);
  expect((await join(acme, 'latecomer')).status).toBe(404);

  expect((await acme.signIn('newcomer')).answer.status).toBe(303);
  expect((await acme.signIn('latecomer')).answer.status).toBe(403);
  expect((await other.asOwner(showProvider)).linked).toEqual([MEMBER]);
});

test('linking a member ends their open invitation', async () => {
  const holdall = await startEnrolled();
  const acme = await addOrganization(holdall);
  const { path } = await invite(acme, 'human:new');
  await acme.asOwner(linkMember, { id: 'new', subject: 'newcomer' });
  expect((await new Visitor(holdall.origin).get(path)).status).toBe(404);
});

test('a transfer drops the provider, even to an organization of the same name', async () => {
  const acme = await addOrganization(await startEnrolled());
  const organization = 'Organization acme';
  await acme.asOwner(offerTransfer, { to: MEMBER, organization });
  await acme.as(MEMBER, acceptTransfer, { organization });
  await expect(acme.as(MEMBER, showProvider)).rejects.toMatchObject({ code: 'not_found' });
});

test('the command line sets a provider with a piped secret, which it never shows', async () => {
  const holdall = await startHoldall();
  await addContext(holdall, { handle: 'acme', organization: 'Acme' });
  const { issuer } = await startProvider(['https://holdall.example/callback']);
  const { ok, json } = commandAt(holdall.place);
  const [provider, there] = [
    ['context', 'provider'],
    ['--context', 'acme'],
  ];

  const args = [...provider, 'set', issuer, '--client-id', 'holdall', '--private', ...there];
  const { stdout, stderr } = await runCommand(holdall.place, args, { input: `${CLIENT_SECRET}\n` });
  expect(stdout).toContain('http://localhost:7420/c/acme/sign-in/callback');
  await ok('member', 'link', 'owner', '--subject', SUBJECT, ...there);
  await ok(...provider, 'policy', '--client', 'a', 'b', '--scopes', 'memory:read', ...there);
  const shown = await json(...provider, 'show', ...there);
  expect(shown).toMatchObject({
    linked: ['human:owner'],
    policy: { clients: ['a', 'b'], scopes: ['memory:read'] },
  });
  expect(stdout + stderr + JSON.stringify(shown)).not.toContain(CLIENT_SECRET);
});
