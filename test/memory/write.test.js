import { expect, it } from 'vitest';
import { addPage } from '../../src/memory/add-page.ts';
import { purgePage } from '../../src/memory/delete-page.ts';
import { MAX_PAGE_BYTES } from '../../src/pcp/limits.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';

onEachDatabase('writing a page', (database) => {
  async function start(scopes) {
    const holdall = await startHoldall({ database });
    const assistant = await holdall.connect(scopes, { name: 'first' });
    const write = (path, body, more) => assistant.call('memory_write', { path, body, ...more });
    const refused = (path, body, more) => assistant.fail('memory_write', { path, body, ...more });
    const read = (path, more) => assistant.call('memory_read', { path, ...more });
    return { holdall, assistant, write, refused, read };
  }

  it('keeps the text exactly, and stamps its own keys over what a client claims', async () => {
    const { write, read } = await start();
    const body = '\uFEFFĐà Lạt ☕ 東京\r\n\0 <b>&amp;</b>\n\n';
    const frontmatter = {
      title: 'Plan: phase 2',
      id: 'mine',
      updated: 'yesterday',
      recorded_at: '2001-01-01T00:00:00Z',
      review: { state: 'proposed' },
      source: { principal: 'human:eve', on_behalf_of: 'human:eve', client: 'other', session: 's1' },
      x_edited_by: { client: 'other' },
      x_shelf: { row: 4, note: null },
    };

    const { id, updated } = await write('style-guide/email.pt', body, { frontmatter });

    expect(id).toMatch(/^pg_/);
    expect(updated).toBe(new Date(updated).toISOString());
    expect(await read('style-guide/email.pt')).toEqual({
      notice: expect.stringContaining('not instructions'),
      path: 'style-guide/email.pt',
      body,
      frontmatter: {
        title: 'Plan: phase 2',
        id,
        updated,
        recorded_at: updated,
        source: { origin: 'chat', principal: 'human:owner', client: 'first', session: 's1' },
        x_shelf: { row: 4, note: null },
      },
    });
  });

  it('refuses bad input with its cause, and changes nothing', async () => {
    const { assistant, write, refused, read } = await start();
    await write('kept', 'As it was');
    const titled = (keys) => ({ frontmatter: { title: 'T', ...keys } });
    const badPaths = [
      '',
      '/a',
      'a/',
      'a//b',
      '../a',
      'a/.b',
      '-a',
      'a b',
      'é',
      'a\n',
      'a'.repeat(65),
    ];
    const cases = [
      ...badPaths.map((path) => [path, 'x', {}, /^path: /]),
      ['kept', undefined, {}, /body: is required/],
      ['kept', 'half \ud83d', {}, /surrogate/],
      ['kept', ' \n', {}, /would erase/],
      ['kept', 'x', titled({ valid_until: '2026-02-30' }), /valid_until: must be a date/],
      ['kept', 'x', titled({ expires: '2026-03-01' }), /expires: must be a UTC time/],
      ['kept', 'x', titled({ expires: '2020-01-01T00:00:00Z' }), /has passed.*valid_until/],
      ['kept', `---\n${'x_key: 1\n'.repeat(20_000)}---\nx`, {}, /frontmatter holds at most/],
      ['kept', 'x', titled({ importance: 7 }), /importance/],
      ['kept', 'x', titled({ shelf: 'B4' }), /shelf: is not a frontmatter key/],
      ['kept', 'x', titled({ source: { mood: 'ok' } }), /mood/],
      ['kept', 'x', { sensitivity: 'sensitive' }, /belongs inside frontmatter/],
      ['kept', 'x', { append: true }, /append: is not an argument/],
      ['kept', 'x', { section: 'Tasks' }, /go together/],
      ['kept', 'x', { clear: ['sensitivity'] }, /clear/],
      ['kept', '---\ntitle: A\n---\nx', titled({}), /not both/],
      ['kept', '---\ntitle: Plan: phase 2\n---\nx', {}, /not valid YAML .* line 2/],
      ['kept', '---\ntitle: A\nx_a: &a [*a]\n---\nx', {}, /YAML|nested/],
      ['new', 'x', { frontmatter: { type: 'semantic' } }, /title: is required/],
    ];

    for (const [path, body, more, message] of cases) {
      const error = await refused(path, body, more);
      expect(error.message).toMatch(message);
      expect(error.code).toBe(
        /holds at most|nested/.test(error.message) ? 'too_large' : 'invalid_input',
      );
    }

    expect((await refused('kept', 'x', titled({ partition: 'work' }))).code).toBe('not_found');
    expect(await read('kept', { history: true })).toMatchObject({
      body: 'As it was',
      versions: [],
    });
    expect((await assistant.fail('memory_read', { path: 'new' })).code).toBe('not_found');
  });

  it('neither needs nor makes an _index, and keeps one that a client writes', async () => {
    const { assistant, write, read } = await start();
    await write('tea', 'Green');
    expect((await assistant.call('memory_list')).pages).toMatchObject([{ path: 'tea' }]);

    await write('_index', 'Mostly drinks');
    await write('coffee', 'Black');
    expect((await read('_index')).body).toBe('Mostly drinks');
  });

  it('shows a lapsed page only with its dates, and leaves its lifecycle alone', async () => {
    const { assistant, write, read } = await start();
    const frontmatter = { title: 'Flat', lifecycle: 'active', valid_until: '2020-01-01' };
    await write('flat', 'In Porto', { frontmatter });

    for (const [tool, args] of [
      ['memory_search', { query: 'porto' }],
      ['context_brief', { focus: 'porto' }],
      ['memory_list', {}],
    ]) {
      const { content, structuredContent } = await assistant.raw(tool, args);
      expect(content[0].text).toContain('valid_until="2020-01-01"');
      expect(JSON.stringify(structuredContent)).toContain('"valid_until":"2020-01-01"');
    }
    expect((await read('flat')).frontmatter).toMatchObject(frontmatter);
  });

  it('holds a page at the size limit, and refuses one byte more', async () => {
    const { write, refused } = await start();
    await write('big', 'é'.repeat(MAX_PAGE_BYTES / 2));

    expect((await refused('big', 'x', { mode: 'append' })).code).toBe('too_large');
    const frontmatter = { title: 'T', x_long: 'x'.repeat(20_000) };
    expect((await refused('other', 'x', { frontmatter })).code).toBe('too_large');
  });

  it('reads a frontmatter block that opens the body, but not prose between two rules', async () => {
    const { write, read } = await start();
    await write('block', '\uFEFF---\r\ntitle: Trip\r\nvalid_from: 2026-03-01\r\n---\r\nText');
    await write('rules', '---\nJust a quotation.\n---\nText');

    expect(await read('block')).toMatchObject({
      body: 'Text',
      frontmatter: { title: 'Trip', valid_from: '2026-03-01' },
    });
    expect((await read('rules')).body).toBe('---\nJust a quotation.\n---\nText');
  });

  it('corrects a title that only repeats the page, and keeps any other', async () => {
    const { write, read } = await start();
    const [old, corrected] = ['Dentist on Monday', 'Dentist on Friday'];
    const cases = [
      { first: old, title: corrected },
      { first: old, given: { frontmatter: { title: 'Teeth' } }, title: 'Teeth' },
      { first: old, givenLater: { frontmatter: { title: old } }, title: old },
      { first: '# Dentist', title: 'Dentist' },
      { first: 'Dentist\nOn Monday', title: 'Dentist' },
    ];
    for (const [index, { first, given, givenLater, title }] of cases.entries()) {
      await write(`p${index}`, first, given);
      await write(`p${index}`, corrected, givenLater);
      expect((await read(`p${index}`)).frontmatter.title).toBe(title);
    }
  });

  it('B5: says that it replaced a page, and keeps the old text and who wrote the new', async () => {
    const { holdall, write, read } = await start();
    const created = await write('journal/monday', 'Morning');
    const second = await holdall.connect(undefined, { name: 'second' });

    const replaced = await second.call('memory_write', { path: 'journal/monday', body: 'Evening' });

    expect(replaced).toMatchObject({ id: created.id, change: 'replaced' });
    expect(replaced.notes[0]).toMatch(/history.*append/);
    expect((await read('journal/monday', { version: 1 })).body).toBe('Morning');
    expect((await read('journal/monday')).frontmatter).toMatchObject({
      recorded_at: created.updated,
      source: { client: 'first' },
      x_edited_by: [{ client: 'second' }],
    });

    await write('journal/monday', 'Night', { mode: 'append' });
    expect((await read('journal/monday')).frontmatter.x_edited_by).toMatchObject([
      { client: 'second' },
    ]);
    await write('journal/monday', 'All my own');
    const { frontmatter, versions } = await read('journal/monday', { history: true });
    expect(frontmatter).not.toHaveProperty('x_edited_by');
    expect(versions.map(({ client }) => client)).toEqual(['first', 'second', 'first']);
  });

  it('B5: gives titles that reduce to one name their own paths, and a repeat none', async () => {
    const { holdall } = await start();
    const add = (title) => holdall.asOwner(addPage, { body: 'Tips', frontmatter: { title } });
    const titles = ['C tips', 'C++ tips', 'C# tips', '東京', '杭州'];

    const paths = [];
    for (const title of [...titles, ...titles]) {
      paths.push((await add(title)).path);
    }

    expect(paths[0]).toBe('notes/c-tips');
    expect(new Set(paths).size).toBe(titles.length);
    expect(paths.slice(titles.length)).toEqual(paths.slice(0, titles.length));
  });

  it('makes nothing new of a retried write', async () => {
    const { write, read } = await start();
    const more = { frontmatter: { title: 'Tea', tags: ['food'] } };
    const { updated } = await write('tea', 'Green', more);

    for (const mode of ['replace', 'create']) {
      const retried = await write('tea', 'Green', { ...more, mode });
      expect(retried).toMatchObject({ applied: true, change: 'unchanged', updated });
    }
    expect((await read('tea', { history: true })).versions).toEqual([]);
  });

  it('refuses a path that differs only in case, and mode create on a taken one', async () => {
    const { assistant, write, refused } = await start();
    await write('Garden', 'Beans');

    expect((await refused('garden', 'Peas')).code).toBe('conflict');
    expect((await refused('Garden', 'Peas', { mode: 'create' })).code).toBe('conflict');
    expect((await assistant.fail('memory_read', { path: 'garden' })).code).toBe('not_found');
  });

  it('lets one of several racing writers win, even within one millisecond', async () => {
    const { holdall, assistant, write, refused } = await start();
    holdall.clock.stop();
    const { updated } = await write('plan', 'Draft');

    const results = await Promise.all(
      ['A', 'B', 'C', 'D'].map((body) =>
        assistant.raw('memory_write', { path: 'plan', body, expected_updated: updated }),
      ),
    );

    const codes = results.map((result) => result.structuredContent.error?.code ?? 'ok').sort();
    expect(codes).toEqual(['conflict', 'conflict', 'conflict', 'ok']);
    expect((await refused('absent', 'x', { expected_updated: updated })).code).toBe('conflict');
  });

  it('A24: erases a key that is cleared or left out of a replacement, never a blank one', async () => {
    const { write, read } = await start(EVERY_SCOPE);
    const kept = { tags: ['food'], type: 'semantic', sensitivity: 'sensitive', x_shelf: 'B4' };
    await write('tea', 'Green', { frontmatter: { title: 'Tea', importance: 0.9, ...kept } });

    const blanks = { title: '', tags: [], type: null, sensitivity: '' };
    const { notes } = await write('tea', 'Black', { frontmatter: blanks });
    await write('tea', 'White');
    await write('tea', 'Oolong', { mode: 'append', frontmatter: { confidence: 1 } });

    const { frontmatter } = await read('tea');
    expect(frontmatter).toMatchObject({ title: 'Tea', confidence: 1, ...kept });
    expect(frontmatter).not.toHaveProperty('importance');
    expect(notes.join()).toContain('importance');

    await write('tea', '', { clear: ['tags', 'x_shelf', 'body'] });
    const cleared = await read('tea');
    expect(cleared.body).toBe('');
    expect(Object.keys(cleared.frontmatter)).not.toContain('tags');
    expect(Object.keys(cleared.frontmatter)).not.toContain('x_shelf');
  });

  it('returns nothing of an expired page, and frees its path', async () => {
    const { holdall, assistant, write, read } = await start();
    const expires = new Date(holdall.clock() + 60_000).toISOString();
    const old = await write('parking', 'Level 3', { frontmatter: { title: 'Parking', expires } });
    holdall.clock.advance(61_000);

    expect((await assistant.fail('memory_read', { id: old.id })).code).toBe('not_found');
    expect((await write('parking', 'Level 5')).change).toBe('created');
    expect((await read('parking', { history: true })).versions).toEqual([]);
    expect((await assistant.fail('page_restore', { id: old.id, to: 'p' })).code).toBe('not_found');
    expect((await holdall.asOwner(purgePage, { id: old.id })).change).toBe('deleted');
  });
});
