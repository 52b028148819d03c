import { expect, test } from 'vitest';
import { createBucket } from '../../src/people/buckets/create.ts';
import { folderWith } from '../import/samples.js';
import { commandAt, runCommand } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { connectOverHttp } from '../support/mcp-client.js';
import { addContext } from '../support/team.js';

const pathsOf = ({ pages }) => pages.map(({ path }) => path);

async function start() {
  const holdall = await startHoldall();
  const said = async (...args) => (await runCommand(holdall.place, args)).stderr;
  return { holdall, said, ...commandAt(holdall.place) };
}

test('B25: a token gets the buckets that it is given, until they are changed', async () => {
  const { holdall, said, ok, fails } = await start();
  await holdall.newToken(undefined, 'everything');
  expect(await said('bucket', 'create', 'work')).toContain('read this one too: everything.');
  await ok('add', 'Hugo', '--path', 'work/site', '--bucket', 'work');
  await holdall.connect().then(({ call }) => call('memory_write', { path: 'home/a', body: 'b' }));

  const token = await ok('token', 'create', 'office', '--buckets', 'work:read');
  const { call, fail } = await connectOverHttp(holdall.url, token.trim());
  expect(pathsOf(await call('memory_list'))).toEqual(['work/site']);
  expect((await fail('memory_write', { path: 'work/site', body: 'x' })).code).toBe('forbidden');
  expect(await ok('grants')).toMatch(/office .* work:read /);

  expect(await fails('move', 'home/', '--bucket', 'work')).toContain('moves 1 page to work');
  await ok('grants', 'edit', 'office', '--all-buckets');
  expect(pathsOf(await call('memory_list'))).toEqual(['home/a', 'work/site']);
  expect(await fails('search', 'Hugo', '--bucket', 'wrok')).toContain('no bucket has that name');
});

test('review shows a diff, and a conflict holds up no other approval', async () => {
  const { holdall, ok, fails } = await start();
  const owner = await holdall.connect();
  await owner.call('memory_write', { path: 'plan', body: 'one\ntwo\n' });
  const token = await ok('token', 'create', 'noisy', '--review');
  const { call } = await connectOverHttp(holdall.url, token.trim());
  const { revision } = await call('memory_write', { path: 'plan', body: 'one\nthree\n' });
  await call('memory_write', { path: 'idea', body: 'new' });
  expect(await ok('review', 'show', revision)).toContain(' one\n-two\n+three\n');

  await owner.call('memory_write', { path: 'plan', body: 'newer' });
  const { code, stderr } = await runCommand(holdall.place, ['review', 'approve', 'plan', 'idea']);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('--overwrite') });
  expect((await owner.call('memory_read', { path: 'plan' })).body).toBe('newer');
  expect((await owner.call('memory_read', { path: 'idea' })).body).toBe('new');

  await ok('review', 'approve', revision, '--overwrite');
  expect((await owner.call('memory_read', { path: 'plan' })).body).toBe('one\nthree\n');
  expect(await fails('review', 'reject', revision)).toContain('no proposal that waits');
});

test('B9: deletes what one client created after asking, and prints an undo that works', async () => {
  const { holdall, said, ok, fails } = await start();
  const { call } = await holdall.connect(undefined, { name: 'noisy' });
  await call('memory_write', { path: 'hello', body: 'user said hello' });
  expect(await fails('delete', '--client', 'noisy')).toContain('deletes 1 page that noisy');

  const advice = await said('delete', '--client', 'noisy', '--since', '1h', '--yes');
  expect(pathsOf(await call('memory_list'))).toEqual([]);
  const [, undo] = /: holdall (.*)/.exec(advice);
  await ok(...undo.replaceAll('"', '').split(' '));
  expect(pathsOf(await call('memory_list'))).toEqual(['hello']);
});

test('sharing a personal bucket leads to a copy, which says who can read it', async () => {
  const { holdall, ok, fails } = await start();
  const team = await addContext(holdall);
  await team.add('human:guest');
  await holdall.asOwner(createBucket, { name: 'trip' });
  const { call } = await holdall.connect();
  const frontmatter = { title: 'Route', partition: 'trip' };
  await call('memory_write', { path: 'route', body: 'North', frontmatter });

  const share = ['bucket', 'share', 'trip', 'guest', '--role', 'viewer'];
  expect(await fails(...share)).toContain('holdall bucket copy trip --to HANDLE');
  await ok('bucket', 'copy', 'trip', '--to', 'team', '--yes');
  await ok(...share, '--context', 'team');
  expect(await fails('bucket', 'copy', 'trip', '--to', 'team')).toContain('human:guest (viewer)');
  expect(pathsOf(await (await team.connect('human:guest')).call('memory_list'))).toEqual(['route']);
});

test("the command that an import suggests approves its pages, and no namesake client's", async () => {
  const { holdall, said, ok, fails } = await start();
  const { call } = await connectOverHttp(
    holdall.url,
    (await ok('token', 'create', 'cli', '--review')).trim(),
  );
  await call('memory_write', { path: 'idea', body: 'new' });

  const advice = await said('import', await folderWith({ 'a.md': 'One', 'b.md': 'Two' }));
  const approve = /all: holdall (.*)/.exec(advice)[1].split(' ');
  expect(await fails(...approve)).toContain('approves every proposal of that client: 2');
  await ok(...approve, '--yes');
  expect(pathsOf(await call('memory_list'))).toEqual(['a', 'b']);
});
