import { expect, it } from 'vitest';
import { storePages } from '../search/search-support.js';
import { commandAt, runCommand } from '../support/command.js';
import { start } from './support.js';

it('finds a conflict, settles it and archives what has faded, at the command line', async () => {
  const { holdall, write, list } = await start();
  const { ok, json } = commandAt(holdall.place);
  await write('porto', 'I live in Porto.');
  await storePages(holdall, [{ path: 'forgotten', updated: '2020-01-01T00:00:00Z' }]);

  const added = await runCommand(holdall.place, ['add', '--path', 'ghent', 'I live in Ghent.']);
  expect(added.stderr).toContain('porto (may conflict)');
  expect(await ok('tidy')).toMatch(/ghent +porto +may conflict/);
  await ok('link', 'ghent', 'supersedes', 'porto');
  expect(await ok('links', 'porto')).toMatch(/ghent +supersedes +porto/);
  expect(await json('faded', '--archive', '--yes')).toEqual({ archived: 1 });
  expect(await list()).toEqual(['ghent']);

  await ok('edit', 'porto', '--no-archived', '--tags', 'home');
  await ok('add', 'Since May.', '--path', 'porto', '--append', '--tags', 'past');
  await ok('merge', 'porto', 'ghent');
  await ok('edit', 'ghent', '--sensitive');
  expect(await list()).toEqual([]);
  expect(await json('show', 'ghent')).toMatchObject({
    body: 'I live in Ghent.\n\nI live in Porto.\nSince May.',
    frontmatter: { tags: ['home', 'past'], sensitivity: 'sensitive' },
  });
}, 60_000);
