import { expect } from 'vitest';
import { addConnection } from '../../src/connections/add.ts';
import { setConsolidation } from '../../src/consolidation/settings.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { registerExtension } from '../../src/profile/extensions.ts';
import { bearer, scriptAt } from '../api/client.js';
import { EVERY_SCOPE } from './holdall.js';

export const CANARY = 'zqxjkvw';
export const note = (path, body) => ({ path, body, frontmatter: { title: 'Note' } });

/** Puts a row in every sealed table but that of vectors. */
export async function fill(holdall) {
  const owner = await holdall.connect(EVERY_SCOPE);
  for (let n = 0; n < 70; n++) {
    await holdall.asOwner(writePage, note(`${CANARY}/${n}`, `First ${CANARY}`));
  }
  await owner.call('memory_write', note(`${CANARY}/0`, `Second ${CANARY}`));
  await owner.call('memory_write', note('long', 'Enough for a stored segment. '.repeat(5000)));
  await owner.call('profile_update', { patch: { name: CANARY } });
  await owner.call('profile_update', {
    namespace: 'pcp.health',
    patch: { allergies: [{ substance: CANARY }] },
  });
  await holdall.asOwner(registerExtension, {
    namespace: 'example.pets',
    schema: { type: 'object' },
  });
  await holdall.asOwner(setConsolidation, { url: 'https://models.example/v1', model: CANARY });
  await holdall.asOwner(createBucket, { name: 'work', label: CANARY });
  await holdall.asOwner(addConnection, { id: 'tasks', command: CANARY, env: { KEY: CANARY } });
  await (await holdall.connectWith({ needs_review: true })).call(
    'memory_write',
    note('idea', CANARY),
  );
  const api = await scriptAt(holdall);
  const upload = await fetch(`${holdall.origin}/api/contexts/me/imports?name=letter.txt`, {
    method: 'POST',
    headers: { ...bearer(api.token), 'content-type': 'application/octet-stream' },
    body: `Dear ${CANARY}`,
  });
  expect(upload.status).toBe(200);
  await holdall.host.search.drain();
}
