import { expect, test } from 'vitest';
import { requireBucket } from '../../src/cli/buckets/views.ts';
import { excerptOf } from '../../src/cli/excerpt.ts';
import { memberId } from '../../src/cli/member-reference.ts';
import { atPage, pathMeant } from '../../src/cli/page-reference.ts';
import { checkTimeZone } from '../../src/cli/time-zone.ts';
import { deletePage } from '../../src/memory/delete-page.ts';
import { movePage } from '../../src/memory/move-page.ts';
import { readPage } from '../../src/memory/read-page.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { addMember, removeMember } from '../../src/people/members.ts';
import { commandAt, runCommand } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';

const MARTA = 'People/marta-olsen-20cbfa4d3c';

async function start() {
  const holdall = await startHoldall();
  const { host, asOwner } = holdall;
  const session = { run: asOwner, host, context: { id: host.firstContextId } };
  const save = (path, title) =>
    session.run(writePage, { path, body: 'Text', frontmatter: { title } });
  const find = async (name, more) =>
    (await atPage(session, name, (page) => session.run(readPage, { ...page, ...more }))).path;
  await save(MARTA, 'Márta, of the clay yard');
  return { session, save, find, place: holdall.place, ...commandAt(holdall.place) };
}

test('a page goes by its title or its path without the hash, unless another does too', async () => {
  const { session, save, find } = await start();
  for (const name of ['márta, of the clay yard', 'Marta Olsen', 'people/Marta Olsen.md']) {
    expect(await find(name)).toBe(MARTA);
  }
  await expect(find('olsen')).rejects.toThrow('no page has');
  await expect(find(MARTA, { version: 9 })).rejects.toThrow('no such version');

  await save('work/marta-olsen', 'Supplier');
  await expect(find('marta-olsen')).rejects.toThrow(/several pages.*work\/marta-olsen/);
  await session.run(movePage, { path: 'work/marta-olsen', to: 'work/clay' });
  await expect(find('work/marta-olsen')).rejects.toThrow('no page has');
});

test('a valid path that is written to never stands for a page that only has that title', async () => {
  const { session, save } = await start();
  await save('old/log', 'Backup');
  expect(await pathMeant(session, 'Backup')).toBe('Backup');
  expect(await pathMeant(session, 'People/marta-olsen')).toBe(MARTA);
  expect(await pathMeant(session, 'Marta Olsen')).toBe(MARTA);
});

test('a page that is found by name is deleted only when confirmed, and never purged', async () => {
  const { ok, fails } = await start();
  expect(await fails('delete', 'marta-olsen')).toContain(`This deletes ${MARTA}.`);
  expect(await fails('delete', 'marta-olsen', '--purge', '--yes')).toContain('no page has');
  expect(await ok('add', 'More', '--path', 'Marta Olsen', '--append', '--bucket', 'Default')).toBe(
    `${MARTA}\n`,
  );
});

test('a page that is found by name is moved, reverted or replaced only when confirmed', async () => {
  const { fails, save } = await start();
  await save('log/backup-1735689600', 'Old');
  expect(await fails('move', 'marta-olsen', 'elsewhere')).toContain(`This moves ${MARTA}.`);
  expect(await fails('revert', 'marta-olsen', '1')).toContain(`This reverts ${MARTA}.`);
  expect(await fails('add', 'New', '--path', 'log/backup', '--replace')).toContain(
    'This replaces log/backup-1735689600.',
  );
  expect(await fails('add', 'New', '--path', 'log/backup', '--append')).toContain(
    'This appends to log/backup-1735689600.',
  );
});

test('a deletion that is repeated does not go on to a namesake', async () => {
  const { session, save, find } = await start();
  const remove = (name) =>
    atPage(
      session,
      name,
      (page) => session.run(deletePage, page),
      async () => {},
    );
  await save('plan', 'Mine');
  await save('work/plan', 'Ours');

  await remove('plan');

  await expect(remove('plan')).rejects.toThrow('no page has');
  expect(await find('work/plan')).toBe('work/plan');
  expect((await remove('Ours')).path).toBe('work/plan');
});

test('a bucket goes by what the dashboard calls it, unless another does too', async () => {
  const { session } = await start();
  const nameOf = async (typed) => (await requireBucket(session, typed)).name;
  await session.run(createBucket, { name: 'work' });
  await session.run(createBucket, { name: 'kiln', label: 'The studio' });
  expect([await nameOf('Work'), await nameOf('the Studio')]).toEqual(['work', 'kiln']);

  await session.run(createBucket, { name: 'job', label: 'Work' });
  await expect(nameOf('Work')).rejects.toThrow('several buckets');
  expect(await nameOf('work')).toBe('work');
});

test('a member goes by name, but an id that was used never means another', async () => {
  const { session } = await start();
  await session.run(addMember, { id: 'agent:one', display_name: 'The scribe' });
  await session.run(addMember, { id: 'agent:two', display_name: 'agent:one' });
  expect(await memberId(session, 'the Scribe')).toBe('agent:one');
  await session.run(removeMember, { id: 'agent:one' });
  expect(await memberId(session, 'agent:one')).toBe('agent:one');
  expect(await memberId(session, 'the Scribe')).toBe('the Scribe');
});

test('a command that is suggested in another context names that context', async () => {
  const { ok, place } = await start();
  await ok('context', 'create', 'book-club', '--kind', 'team');
  const args = ['bucket', 'create', 'To read', '--context', 'Book club'];
  expect((await runCommand(place, args)).stderr).toContain(
    'holdall add TEXT --bucket to-read --context book-club',
  );
  for (const words of [['list'], ['connection', 'list'], ['consolidate', 'show']]) {
    const { stderr } = await runCommand(place, [...words, '--context', 'book-club']);
    expect(stderr).toMatch(/holdall .* --context book-club/);
  }
});

test('a city is not taken for a time zone', async () => {
  const { fails } = await start();
  expect(await fails('profile', 'set', '{"name":"Ines","timezone":"Lisbon"}')).toContain(
    'Did you mean Europe/Lisbon?',
  );
  expect(() => checkTimeZone('new york')).toThrow('America/New_York');
  expect(() => ['UTC', 'Asia/Kolkata', 'Europe/Kyiv'].map(checkTimeZone)).not.toThrow();
});

test.each([
  ['### Ines · 2026-03-01T09:00:00Z\n\n> Is it **hot**?\n>\n> Very.', 'Ines: Is it hot? Very.'],
  ['## Costs\n- Ask [[Marta]]\n\n| Part | Cost |\n|---|---|', 'Costs Ask Marta Part | Cost'],
  ['-5 °C, #1 and 2 * 3 > 5', '-5 °C, #1 and 2 * 3 > 5'],
])('an excerpt is plain text: %j', (passage, excerpt) => {
  expect(excerptOf(passage)).toBe(excerpt);
});
