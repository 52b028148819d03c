import { join } from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import { createContextErasure, createErasure } from '../../src/portability/erasure/operations.ts';
import { folderWith, importerFor } from '../import/samples.js';
import { asFolder, exported, restore } from '../restore/archives.js';
import { onEachDatabase } from '../support/places.js';
import { intercepting } from './driver.js';
import { newScene, startQuietly, sweeper, WORD } from './scene.js';

/** A text file keeps its original, and so ends a step. */
const FILES = {
  'a.txt': `A letter about ${WORD} and Marisol.`,
  'b.txt': `Another letter about ${WORD}.`,
  'jam.md': `Boil the ${WORD} slowly.`,
  'tart.md': `Slice the ${WORD}.`,
};

onEachDatabase('a failing statement', (database) => {
  const test = sweeper(database);
  let folder;
  let archive;

  // A page takes its date from its file, so all scenes of a test share the files.
  beforeEach(() => {
    folder = folderWith(FILES);
  });

  /** Pages, history, a proposal, an original and a profile, each with a mention of Marisol. */
  async function lived(holdall) {
    const scene = await newScene(holdall);
    const { write, call, assistant, asOwner } = scene;
    const { items } = await importerFor(asOwner).from(join(folder, 'a.txt'));
    const frontmatter = { title: 'Digest', derived_from: [items[0].path] };
    await write('digest', `More ${WORD}.`, { frontmatter });
    await write('jam', `Marisol boils the ${WORD}.`);
    await write('jam', `Boil the ${WORD}.`);
    const noisy = await assistant({ needs_review: true });
    await noisy('memory_write', { path: 'jam', body: `Ask Marisol about ${WORD}.` });
    await call('profile_update', { patch: { name: 'Ada', interests: ['jam', 'Marisol'] } });
    return scene;
  }

  const importing = { inSteps: true, announcement: 'import.start', entry: 'import.merge' };
  test('in an import', importing, async (holdall) => {
    const { write, asOwner, ready } = await newScene(holdall);
    await write('jam', `Boil the ${WORD}.`);
    return ready(() => importerFor(asOwner).from(folder, { on_conflict: 'replace' }));
  });

  test('in a restore', { entry: 'import.restore' }, async (holdall) => {
    archive ??= asFolder(await exported(await lived(holdall)));
    const scene = await newScene(holdall);
    return scene.ready(() => restore(scene, archive));
  });

  const erasing = { inSteps: true, announcement: 'erase.request', entry: 'erase.run' };
  test('in an erasure', erasing, async (holdall) => {
    const { asOwner, ready } = await lived(holdall);
    return ready(() => asOwner(createErasure, { subject: 'Marisol' }));
  });

  it('still gives the only receipt of an erased context when its leftovers cannot be cleared', async () => {
    const { asOwner, context } = await newScene(await startQuietly(database));
    const { handle } = await context();

    const { receipt } = await intercepting(
      (text) => (/^\s*VACUUM/.test(text) ? 'once' : undefined),
      () => asOwner(createContextErasure, { handle }),
    );

    expect(await context()).toBeUndefined();
    expect(receipt).toMatchObject({
      status: 'residue_found',
      propagation: [{ store: 'database', status: 'failed' }],
    });
  });
});
