import { expect, it } from 'vitest';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';

onEachDatabase('review', (database) => {
  async function start() {
    const holdall = await startHoldall({ database });
    const noisy = await holdall.connectWith({ needs_review: true });
    const owner = await holdall.connect([...EVERY_SCOPE, 'memory:review']);
    await owner.call('memory_write', { path: 'home', body: 'I live in Porto.' });
    const propose = (args) => noisy.call('memory_write', { path: 'home', ...args });
    const resolve = ({ path, revision }, verb, more) => ({ path, revision, verb, ...more });
    const approve = (proposal, more) =>
      owner.call('review_resolve', resolve(proposal, 'approve', more));
    const text = async (more) => (await owner.call('memory_read', { path: 'home', ...more })).body;
    return { holdall, noisy, owner, propose, resolve, approve, text };
  }

  it('is off, undeclared and unlisted until the owner turns it on for an assistant', async () => {
    const holdall = await startHoldall({ database });
    const { client, fail } = await holdall.connect();
    const features = async () =>
      (await (await fetch(`${holdall.origin}/.well-known/pcp.json`)).json()).features;
    const names = async () =>
      (await client.listTools({}, { cacheMode: 'bypass' })).tools.map(({ name }) => name);

    expect(await features()).toEqual([]);
    expect((await fail('memory_propose', { path: 'a', body: 'b' })).code).toBe('unsupported');
    expect(await names()).not.toContain('review_list');

    await holdall.connectWith({ needs_review: true });
    expect(await features()).toEqual(['review']);
    expect(await names()).toEqual(expect.arrayContaining(['memory_propose', 'review_list']));
  });

  it("B9: holds a noisy assistant's new page back from every default read until it is approved", async () => {
    const { noisy, owner, propose, approve } = await start();
    const proposal = await propose({ path: 'hello', body: 'The user said hello.' });
    const found = async (more) =>
      (await owner.call('memory_search', { query: 'hello', ...more })).results;

    expect(proposal).toMatchObject({
      applied: false,
      review_state: 'proposed',
      target_exists: false,
    });
    expect(await found()).toEqual([]);
    expect((await owner.call('context_brief')).memory).toHaveLength(1);
    expect((await owner.fail('memory_read', { path: 'hello' })).code).toBe('not_found');
    expect(await found({ include_review: ['proposed'] })).toMatchObject([
      { review_state: 'proposed' },
    ]);
    const shown = await owner.raw('memory_read', { path: 'hello', revision: proposal.revision });
    expect(shown.content[0].text).toMatch(/review="proposed".*said hello/);
    expect((await noisy.fail('page_delete', { path: 'home' })).code).toBe('forbidden');

    await approve(proposal);

    expect(await found()).toHaveLength(1);
    expect(await owner.call('memory_read', { path: 'hello', history: true })).toMatchObject({
      frontmatter: { review: { state: 'approved', verified: [{ by: 'human:owner' }] } },
      versions: [],
    });
    expect((await owner.call('review_list')).items).toEqual([]);
    const { entries } = await owner.call('audit_list', { category: 'review' });
    expect(entries).toContainEqual(
      expect.objectContaining({ action: 'review_resolve', review_verb: 'approve' }),
    );
  });

  it('keeps the approved text until a revision is approved, and makes one revision of a retry', async () => {
    const { noisy, owner, propose, resolve, approve, text } = await start();
    const args = { path: 'home', body: 'I live in Ghent.', note: 'They said so' };
    const proposal = await noisy.call('memory_propose', args);

    expect((await propose({ body: args.body })).revision).toBe(proposal.revision);
    expect(await owner.call('memory_read', { path: 'home' })).toMatchObject({
      body: 'I live in Porto.',
      pending_revisions: 1,
    });
    expect((await owner.call('review_list')).items).toMatchObject([
      { note: 'They said so', target_exists: true, outdated: false },
    ]);

    expect(await approve(proposal)).toEqual(await approve(proposal));
    expect([await text(), await text({ version: 1 })]).toEqual([
      'I live in Ghent.',
      'I live in Porto.',
    ]);
    expect((await owner.fail('review_resolve', resolve(proposal, 'reject'))).code).toBe('conflict');
  });

  it('reports a write that changes nothing as applied only if its own was approved', async () => {
    const { propose, approve } = await start();
    const same = { body: 'I live in Porto.' };
    expect(await propose(same)).toMatchObject({ applied: false, review_state: 'proposed' });

    const moved = { body: 'I live in Ghent.' };
    await approve(await propose(moved));
    expect(await propose(moved)).toMatchObject({ applied: true, change: 'unchanged' });
  });

  it('never loses text that was written after the proposal, unless told to overwrite', async () => {
    const { owner, propose, resolve, approve, text } = await start();
    const replacement = await propose({ body: 'I live in Ghent.' });
    const addition = await propose({ mode: 'append', body: 'Third floor.' });
    await owner.call('memory_write', { path: 'home', body: 'I live in Turku.' });

    const refused = await owner.fail('review_resolve', resolve(replacement, 'approve'));
    expect(refused).toMatchObject({
      code: 'conflict',
      message: expect.stringContaining('changed'),
    });
    await approve(addition);
    expect(await text()).toBe('I live in Turku.\nThird floor.');

    await owner.call('review_resolve', resolve(replacement, 'x-holdall:overwrite'));
    expect([await text(), await text({ version: 3 })]).toEqual([
      'I live in Ghent.',
      'I live in Turku.\nThird floor.',
    ]);
  });

  it('lets a late edit undo no newer title or tags, but set what nobody has touched', async () => {
    const { owner, propose, resolve, approve } = await start();
    const edit = (frontmatter, more) => ({ mode: 'append', body: 'More.', frontmatter, ...more });
    const retitled = await propose(edit({ title: 'Porto' }));
    const untagged = await propose(edit(undefined, { clear: ['tags'] }));
    const typed = await propose(edit({ type: 'semantic' }));
    const newer = { title: 'Where I live', tags: ['home'] };
    await owner.call('memory_write', { path: 'home', ...edit(newer, { body: '' }) });

    for (const proposal of [retitled, untagged]) {
      const { code } = await owner.fail('review_resolve', resolve(proposal, 'approve'));
      expect(code).toBe('conflict');
    }
    await approve(typed);
    const retagged = await propose(edit({ tags: ['flat'] }, { body: 'Last.' }));
    await owner.call('memory_write', { path: 'home', mode: 'append', body: 'Newer.' });
    await approve(retagged);
    expect(await owner.call('memory_read', { path: 'home' })).toMatchObject({
      body: 'I live in Porto.\nMore.\nNewer.\nLast.',
      frontmatter: { title: newer.title, tags: ['flat'], type: 'semantic' },
    });
  });

  it('hides a proposal with its page, and a late approval does not open the page up', async () => {
    const { noisy, owner, propose, resolve } = await start();
    const proposal = await propose({ body: 'I live in Ghent.' });
    await owner.call('memory_write', {
      path: 'home',
      mode: 'append',
      body: '',
      frontmatter: { sensitivity: 'sensitive' },
    });

    expect((await noisy.call('review_list')).items).toEqual([]);
    await owner.call('review_resolve', resolve(proposal, 'x-holdall:overwrite'));
    expect((await noisy.fail('memory_read', { path: 'home' })).code).toBe('not_found');
  });

  it('takes a new sensitive page from a grant that may only propose', async () => {
    const { holdall, owner } = await start();
    const { call } = await holdall.connect(['memory:propose']);
    const frontmatter = { title: 'Visa', sensitivity: 'sensitive' };
    const { revision } = await call('memory_propose', {
      path: 'visa',
      body: 'Monday',
      frontmatter,
    });

    expect(await owner.call('memory_read', { path: 'visa', revision })).toMatchObject({
      frontmatter,
    });
  });

  it('approves only the text that the reviewer saw, or their own correction', async () => {
    const { owner, propose, resolve, approve } = await start();
    const first = await propose({ path: 'pet', body: 'A cat.' });
    const second = await propose({ path: 'pet', body: 'A dog.' });

    expect((await owner.fail('review_resolve', resolve(first, 'approve'))).code).toBe('not_found');
    expect((await owner.fail('memory_write', { path: 'pet', body: 'A fish.' })).code).toBe(
      'conflict',
    );
    expect((await owner.fail('review_resolve', resolve(second, 'x-other:edit'))).code).toBe(
      'unsupported',
    );
    await approve(second, { body: 'A small dog.' });
    expect((await owner.call('memory_read', { path: 'pet' })).body).toBe('A small dog.');
  });

  it('rejects with a note, changes nothing, and frees the path of a rejected page', async () => {
    const { holdall, noisy, owner, propose, resolve, text } = await start();
    const proposals = [];
    for (const path of ['home', 'junk']) {
      holdall.clock.advance(1000);
      proposals.push(await propose({ path, body: 'Junk.' }));
      await owner.call('review_resolve', resolve(proposals.at(-1), 'reject', { note: 'No' }));
    }

    const firstPage = await noisy.call('review_list', { state: 'rejected', limit: 1 });
    const secondPage = await noisy.call('review_list', {
      state: 'rejected',
      cursor: firstPage.next_cursor,
    });
    expect([...firstPage.items, ...secondPage.items]).toMatchObject(
      proposals.map(({ revision }) => ({ revision, reviewer_note: 'No' })),
    );
    const { frontmatter } = await owner.call('memory_read', {
      path: 'home',
      revision: proposals[0].revision,
    });
    expect(frontmatter.review).toMatchObject({
      state: 'rejected',
      rejected: { by: 'human:owner' },
    });
    expect(await text()).toBe('I live in Porto.');
    expect((await owner.call('memory_write', { path: 'junk', body: 'Real.' })).change).toBe(
      'created',
    );
  });
});
