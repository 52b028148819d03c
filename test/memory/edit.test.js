import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { composePageFile, splitFrontmatter } from '../../src/pcp/page-file.ts';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';

const PAGE = `# Week

## Tasks #home
- bins
### Later
- gutters

\`\`\`sh
## Tasks
\`\`\`

## Notes
Rain.
`;

onEachDatabase('editing a page', (database) => {
  async function start(body = PAGE) {
    const holdall = await startHoldall({ database });
    const assistant = await holdall.connect();
    await assistant.call('memory_write', { path: 'week', body });
    const edit = (args) => assistant.call('memory_write', { path: 'week', ...args });
    const text = async () => (await assistant.call('memory_read', { path: 'week' })).body;
    return { holdall, assistant, edit, text };
  }

  it('replaces one section with its subsections, and does not double its heading', async () => {
    const { edit, text } = await start();

    await edit({ mode: 'replace_section', section: 'Tasks #home', body: '- nothing' });
    await edit({ mode: 'replace_section', section: '## Notes', body: '## Notes\nSun.' });

    expect(await text()).toBe('# Week\n\n## Tasks #home\n- nothing\n\n## Notes\nSun.\n');
  });

  it('B6: lists the headings, as data, when none or several match', async () => {
    const { assistant, edit, text } = await start();
    const args = { path: 'week', mode: 'replace_section', body: 'x' };

    const missed = await assistant.raw('memory_write', { ...args, section: '## Tasks' });

    const headings = ['# Week', '## Tasks #home', '### Later', '## Notes'];
    expect(missed.structuredContent.error).toMatchObject({ code: 'invalid_input', headings });
    expect(missed.content[0].text).not.toContain('#home');
    expect(missed.content[1].text).toContain(`${headings.join('\n')}</memory_data>`);
    expect(await text()).toBe(PAGE);

    await edit({ mode: 'append', body: '## Notes\nMore.' });
    const several = await assistant.fail('memory_write', { ...args, section: 'Notes' });
    expect(several.message).toContain('2 headings match');
  });

  it('refuses a blank section, and one that would spill over into another', async () => {
    const { assistant, text } = await start();
    const args = { path: 'week', mode: 'replace_section', section: 'Notes' };

    for (const [body, message] of [
      ['', /would erase/],
      ['Sun.\n## Plans\nWalk.', /deeper headings/],
    ]) {
      expect((await assistant.fail('memory_write', { ...args, body })).message).toMatch(message);
    }
    expect(await text()).toBe(PAGE);
  });

  it('replaces text that occurs once, literally', async () => {
    const { assistant, edit, text } = await start('Rent is null. Due on the 1st. Pay on time.');
    const args = { path: 'week', mode: 'replace_text', body: 'x' };

    await edit({ mode: 'replace_text', find: 'null', body: "$& $1 $'950" });

    expect((await assistant.fail('memory_write', { ...args, find: ' on ' })).message).toMatch(
      /once/,
    );
    expect((await assistant.fail('memory_write', { ...args, find: '.*' })).message).toMatch(
      /not in/,
    );
    expect(await text()).toBe("Rent is $& $1 $'950. Due on the 1st. Pay on time.");
  });

  it('appends once for a retry, and again when that is meant', async () => {
    const { holdall, edit, text } = await start('Log');
    const append = (more) => edit({ mode: 'append', body: '- coffee', ...more });

    await append();
    const retry = await append();
    expect(retry.change).toBe('unchanged');
    expect(await text()).toBe('Log\n- coffee');

    await append({ expected_updated: retry.updated });
    holdall.clock.advance(60 * 60_000);
    await append();
    await (await holdall.connect()).call('memory_write', {
      path: 'week',
      mode: 'append',
      body: '- coffee',
    });
    expect(await text()).toBe(`Log${'\n- coffee'.repeat(4)}`);
  });

  it('loses no line when two hosts append at once', async () => {
    const { holdall, edit, text } = await start('Log');
    const other = await (await startHoldall({ place: holdall.place })).connect();
    const lines = Array.from({ length: 20 }, (_, index) => `line ${index}`);

    await Promise.all(
      lines.map((body, index) =>
        index % 2
          ? edit({ mode: 'append', body })
          : other.call('memory_write', { path: 'week', mode: 'append', body }),
      ),
    );

    expect((await text()).split('\n').sort()).toEqual(['Log', ...lines].sort());
  });
});

it('writes a file that YAML 1.2 and 1.1 both read back as the same page', () => {
  const tricky = fc.constantFrom(
    'yes',
    'off',
    '1:30',
    '2026-03-01',
    '~',
    '0o7',
    'a\n---\nb',
    '# c',
  );
  const text = fc.oneof(tricky, fc.string({ unit: 'grapheme', minLength: 1 }));
  fc.assert(
    fc.property(text, fc.uniqueArray(text), fc.string(), (title, tags, body) => {
      const frontmatter = { title, updated: '2026-03-01T00:00:00.000Z', tags };
      const { head } = composePageFile(frontmatter, body);

      expect(splitFrontmatter(head + body)).toEqual({ data: frontmatter, body });
      expect(parse(head.slice(4, -4), { version: '1.1' })).toEqual(frontmatter);
    }),
    { seed: 1, numRuns: 300 },
  );
});
