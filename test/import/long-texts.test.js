import { expect, it } from 'vitest';
import { sha256Of } from '../../src/keys/sha256.ts';
import { listDeletedPages } from '../../src/memory/delete-page.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { createErasure } from '../../src/portability/erasure/operations.ts';
import { importPages } from '../../src/portability/import/import-pages.ts';
import { inParts } from '../../src/portability/import/parts.ts';
import { startHoldall } from '../support/holdall.js';
import { importerFor } from './samples.js';

async function start() {
  const holdall = await startHoldall();
  async function bring(bodies, options) {
    const sha256 = sha256Of(bodies.join(''));
    const text = { source: 'book', path: 'book', frontmatter: { title: 'Book' }, sha256 };
    const parts = inParts(text, bodies).map((part) => ({ ...part, format: 'text' }));
    const contents = () => ({ formats: ['text'], notes: [], pages: () => parts });
    return (await holdall.asOwner(importPages, { contents, ...options })).counts;
  }
  return { holdall, bring, ...importerFor(holdall.asOwner) };
}

it('never splices the parts of two texts together', async () => {
  const { bring, page, paths } = await start();
  await bring(['Old']);
  const longer = ['New 1', 'New 2', 'New 3'];

  expect(await bring(longer)).toEqual({ skipped_conflict: 3 });
  expect(await bring(longer, { on_conflict: 'rename' })).toEqual({ renamed: 1, created: 2 });
  expect(await bring(longer, { on_conflict: 'rename' })).toEqual({ skipped_duplicate: 3 });

  const copy = 'book-imported-1';
  expect(await paths()).toEqual(['book', copy, `${copy}/part-2`, `${copy}/part-3`]);
  expect((await page(`${copy}/part-2`)).frontmatter.relations).toEqual([
    { rel: 'holdall:continues', target: copy },
  ]);
});

it('deletes the surplus parts of a text that a shorter one replaces, and no other page', async () => {
  const { holdall, bring, paths } = await start();
  await bring(['Old 1', 'Old 2', 'Old 3']);
  await holdall.asOwner(writePage, { path: 'book/part-4', body: 'A note of my own' });

  await bring(['New 1', 'New 2'], { on_conflict: 'replace' });
  expect(await paths()).toEqual(['book', 'book/part-2', 'book/part-4']);
  await bring(['Newest'], { on_conflict: 'replace' });
  expect(await paths()).toEqual(['book', 'book/part-4']);
  expect((await holdall.asOwner(listDeletedPages)).pages).toHaveLength(2);
});

it('erases all of a text that is named, and only the part that is', async () => {
  const { holdall, bring, paths } = await start();
  const bodies = ['One', 'Two', 'Three', 'Four'];
  await bring(bodies);
  const erase = (path, dry_run) => holdall.asOwner(createErasure, { paths: [path], dry_run });

  expect((await erase('book/part-2', true)).would_erase.pages).toBe(1);
  expect((await erase('book')).receipt.counts.pages).toBe(4);
  expect(await paths()).toEqual([]);
  expect(await bring(bodies)).toEqual({ skipped_erased: 4 });
});
