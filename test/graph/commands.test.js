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
}, 60_000);
