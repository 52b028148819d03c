import { expect, it } from 'vitest';
import { writePage } from '../../src/memory/write-page.ts';
import { createContextErasure, createErasure } from '../../src/portability/erasure/operations.ts';
import { updateProfile } from '../../src/profile/update-profile.ts';
import { scriptAt } from '../api/client.js';
import { lingers } from '../custody/thief.js';
import { startEnrolled, statusWith } from '../oauth/flow.js';
import { startHoldall } from '../support/holdall.js';
import { expectValidPcp } from '../support/pcp-schemas.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly, storedBytes } from '../support/stored-data.js';
import { addContext } from '../support/team.js';

const NOTE = { path: 'note', body: 'Likes oolong', frontmatter: { title: 'Tea' } };

onEachDatabase('erasing a context', (database) => {
  it('ends a further one, with its keys and grants, and no other', async () => {
    const holdall = await startHoldall({ database });
    const team = await addContext(holdall);
    await team.asOwner(writePage, NOTE);
    await holdall.asOwner(writePage, NOTE);
    const token = await team.newToken();
    const { ok, status } = await scriptAt(holdall, 'team', team);
    const [{ wrapped }] = await queryDirectly(
      holdall.place,
      `SELECT wrapped FROM context_keys WHERE context_id = '${team.id}'`,
    );

    expect(await status('POST /erasures/context', { handle: 'me' })).toBe(400);
    const preview = await ok('POST /erasures/context', { handle: 'team', dry_run: true });
    expect([preview.would_erase.pages, await statusWith(team.url, token)]).toEqual([1, 200]);

    const { receipt } = await ok('POST /erasures/context', { handle: 'team' });
    expectValidPcp('erasure.receipt.schema.json', receipt);
    expect(receipt).toMatchObject({ kind: 'context', counts: { pages: 1 }, residue: { keys: 0 } });
    expect([await statusWith(team.url, token), await status('GET /me')]).toEqual([404, 401]);
    const stored = await storedBytes(holdall.place);
    expect([stored.includes(wrapped), stored.includes(team.id)]).toEqual([false, false]);
    expect((await (await holdall.connect()).call('memory_list')).pages).toHaveLength(1);
  });

  it('replaces the first one, in every process, and refuses a write with its old keys', async () => {
    const holdall = await startEnrolled({ database });
    const { host, place } = holdall;
    const second = await startHoldall({ place });
    const token = await holdall.newToken();
    await holdall.asOwner(writePage, NOTE);
    const search = async () =>
      (await (await second.connect()).call('memory_search', { query: 'oolong' })).results;
    expect(await search()).toHaveLength(1);
    const late = await host.gate.asOperator(await host.store.host.contexts.byHandle('me'));

    await (await scriptAt(holdall)).ok('POST /erasures/context', { handle: 'me' });

    await expect(host.runner.run(late, updateProfile, { patch: { name: 'N' } })).rejects.toThrow(
      'erased',
    );
    expect([await statusWith(holdall.url, token), await search()]).toEqual([401, []]);
    expect(await holdall.owner.isSignedIn()).toBe(true);
    await holdall.asOwner(writePage, NOTE);
    expect(await search()).toHaveLength(1);
  });
});

onEachDatabase('erasing a context under user custody', (database) => {
  it('needs no secret, and shreds every copy of the keys', async () => {
    const holdall = await startHoldall({ database });
    const { host, place } = holdall;
    const team = await addContext(holdall, { custody: 'user' });
    await team.asOwner(writePage, NOTE);
    const token = await team.newToken();
    const slots = () =>
      queryDirectly(place, `SELECT wrapped FROM key_slots WHERE context_id = '${team.id}'`);
    const copies = (await slots()).map(({ wrapped }) => wrapped);
    expect([copies.length, await lingers(place, copies)]).toEqual([2, true]);

    const locked = await host.gate.asOperator(await team.context());
    const { receipt } = await host.runner.run(locked, createContextErasure, { handle: 'team' });

    expectValidPcp('erasure.receipt.schema.json', receipt);
    expect(receipt.propagation).toContainEqual({ store: 'keys', status: 'ok', method: 'shredded' });
    expect([await lingers(place, copies), await statusWith(team.url, token)]).toEqual([false, 404]);
  });
});

onEachDatabase('a receipt', (database) => {
  it('says by when each store is clear, once the operator has declared that', async () => {
    const { asOwner } = await startHoldall({ database, settings: { HOLDALL_BACKUP_DAYS: '7' } });
    const { receipt } = await asOwner(createErasure, { subject: 'oolong' });
    const pending = receipt.propagation.filter(({ status }) => status === 'pending');
    expect(receipt.status).toBe('pending_propagation');
    expect(pending.filter(({ due_by }) => due_by)).toHaveLength(database === 'sqlite' ? 1 : 2);
  });
});
