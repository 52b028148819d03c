import { expect, it } from 'vitest';
import { createBucket } from '../../src/people/buckets/create.ts';
import { convert } from '../support/custody.js';
import { onEachDatabase, tempFolder } from '../support/places.js';
import { sidesOf, startSynced } from './support.js';

const SENSITIVE = { frontmatter: { title: 'Clinic', sensitivity: 'sensitive' } };

onEachDatabase('sync', (database) => {
  it('carries creations, edits, renames and deletions both ways, with ids and history', async () => {
    const s = await startSynced(database);
    const { id } = await s.write('people/noor', 'Likes tea.\n');
    s.save('shed.md', 'Buy nails.\n');
    const first = ['file_created people/noor.md', 'page_created shed.md'];
    expect(await s.changes({ dry_run: true })).toEqual(first);
    expect(Object.keys(s.files({ hidden: true }))).toEqual(['shed.md']);
    expect(await s.changes()).toEqual(first);
    const shed = await s.read('shed');

    s.append('people/noor.md', 'And cake.\n');
    s.rename('people/noor.md', 'friends/noor.md');
    await s.move('shed', { to: 'garden/shed' });
    s.append('shed.md', 'And glue.\n');
    await s.sync();
    expect(s.files()['garden/shed.md']).toBe('Buy nails.\nAnd glue.\n');
    expect(await s.pages()).toEqual({
      'friends/noor': 'Likes tea.\nAnd cake.\n',
      'garden/shed': 'Buy nails.\nAnd glue.\n',
    });
    expect((await s.read('garden/shed')).frontmatter.id).toBe(shed.frontmatter.id);
    expect(await s.read('friends/noor', { version: 1 })).toMatchObject({
      body: 'Likes tea.\n',
      frontmatter: { id },
    });
    expect(s.files({ hidden: true })['.holdall/sync.json']).not.toMatch(/tea|nails/);

    s.unlink('friends');
    await s.remove('garden/shed');
    expect(await s.changes()).toEqual([
      'file_deleted garden/shed.md',
      'page_deleted friends/noor.md',
    ]);
    expect([s.files(), await s.pages()]).toEqual([{}, {}]);
  });

  it('keeps both texts, merges separate parts, and lets an edit beat a deletion', async () => {
    const s = await startSynced(database);
    for (const path of ['both', 'tagged', 'page-gone', 'file-gone']) {
      await s.write(path, 'Start\n');
    }
    await s.sync();
    const { frontmatter } = await s.read('page-gone');
    for (const name of ['both.md', 'tagged.md', 'page-gone.md']) {
      s.append(name, 'Mine\n');
    }
    s.unlink('file-gone.md');
    await s.write('both', 'Theirs\n');
    await s.write('file-gone', 'Theirs\n');
    await s.write('tagged', 'Start\n', { frontmatter: { tags: ['new'] } });
    await s.remove('page-gone');
    await s.sync();

    const pages = await s.pages();
    const copy = Object.keys(pages).find((path) => path.startsWith('both-conflict-'));
    expect(pages).toEqual({
      both: 'Theirs\n',
      [copy]: 'Start\nMine\n',
      tagged: 'Start\nMine\n',
      'page-gone': 'Start\nMine\n',
      'file-gone': 'Theirs\n',
    });
    for (const [path, body] of Object.entries(pages)) {
      expect(s.files()[`${path}.md`]).toContain(`---\n${body}`);
    }
    expect(s.files()['tagged.md']).toContain('"new"');
    expect((await s.read('page-gone')).frontmatter.id).toBe(frontmatter.id);
    expect(await s.changes()).toEqual([]);
  });

  it('erases files, edited and renamed ones, copies and conflict copies, for good', async () => {
    const s = await startSynced(database);
    await s.write('people/noor', 'Secret one\n');
    s.save('plain.md', 'Secret two\n');
    s.save('stays.md', 'Harmless\n');
    await s.sync();
    s.append('people/noor.md', 'Secret edit\n');
    await s.write('people/noor', 'Secret three\n');
    expect(await s.changes()).toContain('conflict people/noor.md');

    const open = `${s.files()['people/noor.md']}Typed later\n`;
    s.save('people/noor (copy).md', open);
    s.append('people/noor.md', 'More\n');
    s.save('plain copy.md', 'Secret two\n');
    s.append('plain.md', 'More\n');
    await s.erase({ paths: ['people/noor', 'plain'] });
    await s.sync();
    expect(Object.keys(s.files())).toEqual(['stays.md']);
    expect(JSON.stringify(s.files({ hidden: true }))).not.toMatch(/Secret|noor/);

    await s.write('again', 'New\n');
    s.save('again.md', `${open}And more\n`);
    s.save('plain.md', 'Secret two\nMore\n');
    const { held } = await s.sync();
    expect(held).toEqual([{ file: 'plain.md', change: 'file_erased' }]);
    await s.sync({ confirmed: ['plain.md'] });
    expect(Object.keys(s.files())).toEqual(['again.md', 'stays.md']);
    expect(JSON.stringify(s.files())).not.toContain('Secret');
    expect(await s.pages()).toEqual({ stays: 'Harmless\n', again: 'New\n' });
  });
});

it('replaces a file that started from an erased version, also when it is saved again', async () => {
  const s = await startSynced();
  await s.write('trip', 'With Noor Khan\n', { frontmatter: { title: 'Trip' } });
  await s.sync();
  s.append('trip.md', 'By train\n');
  const open = s.files()['trip.md'];
  await s.write('trip', 'Alone\n');
  await s.erase({ subject: 'Noor Khan' });
  await s.sync();
  expect(JSON.stringify(s.files())).not.toContain('Noor');

  s.save('trip.md', open);
  expect((await s.sync()).held).toEqual([{ file: 'trip.md', change: 'file_erased' }]);
  await s.sync({ confirmed: ['trip.md'] });
  expect(await s.pages()).toEqual({ trip: 'Alone\n' });
  expect(Object.values(s.files())).toEqual([expect.stringMatching(/---\nAlone\n$/)]);
});

it('keeps sensitive pages out, and withdraws a page that leaves without losing an edit', async () => {
  const s = await startSynced();
  await convert(s.holdall);
  await s.holdall.asOwner(createBucket, { name: 'work' });
  await s.write('clinic', 'Results\n', SENSITIVE);
  await s.write('later', 'Start\n');
  await s.write('moves', 'Start\n');
  s.save('wifi.md', 'password: hunter2000\n');
  expect((await s.sync()).skipped).toEqual([
    { file: 'wifi.md', reason: expect.stringContaining('--sensitive') },
  ]);
  expect(Object.keys(s.files())).toEqual(['later.md', 'moves.md', 'wifi.md']);

  s.append('later.md', 'Mine\n');
  await s.write('later', 'Start\n', SENSITIVE);
  await s.move('moves', { partition: 'work' });
  await s.sync();
  expect(Object.keys(s.files())).toEqual(['wifi.md']);

  await s.sync({ sensitive: true });
  const copy = Object.entries(s.files()).find(([name]) => name.startsWith('later-conflict-'));
  expect(copy[1]).toMatch(/sensitivity: "sensitive"[\s\S]*Mine/);
  expect(s.files()['clinic.md']).toContain('Results');
  await s.sync();
  expect(s.files()).toEqual({});
  expect(Object.keys(await s.pages())).toHaveLength(4);
});

it("takes in a file that was moved over from another bucket's folder", async () => {
  const s = await startSynced();
  await s.holdall.asOwner(createBucket, { name: 'work' });
  const work = sidesOf(s.holdall, tempFolder(), 'work');
  await s.write('plan', 'The plan\n');
  await s.write('other', 'Other\n');
  await s.sync();
  work.save('plan.md', s.files()['plan.md']);
  s.unlink('plan.md');
  await s.sync();
  await work.sync({ bucket: 'work' });
  expect(await work.pages()).toEqual({ plan: 'The plan\n' });
  expect(await work.changes()).toEqual([]);
});
