import type { JsonObject } from '../../pcp/json.ts';
import { type Draft, nonsense } from '../client/scratch.ts';
import { check, type Run } from '../run.ts';
import { needed } from '../stops.ts';

const LONG_AGO = '2001-02-03T04:05:06Z';

/** Each stays within the run's own name, even if a server should repair it. */
function invalidPaths(prefix: string): string[] {
  const endings = ['a/', '/a', '.a', `../${prefix}/a`, 'a b', 'é', 'a'.repeat(65)];
  return [`/${prefix}/a`, ...endings.map((ending) => `${prefix}/${ending}`)];
}

export async function frontmatterOf(run: Run, { path }: { path: string }): Promise<JsonObject> {
  return (await run.main.get('memory_read', { path })).frontmatter;
}

export async function isUnchanged(run: Run, { path, secret }: Draft): Promise<boolean> {
  return (await run.main.get('memory_read', { path })).body.includes(secret);
}

/** Puts the keys into a YAML block at the top of the body. JSON is YAML too. */
function inBody({ frontmatter, body, ...draft }: Draft): Draft {
  const lines = Object.entries(frontmatter ?? {}).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}\n`,
  );
  return { ...draft, body: `---\n${lines.join('')}---\n${body}` };
}

export const WRITING_CHECKS = [
  check(['MEM-01'], async (run) => {
    const { scratch } = run;
    const dotted = await scratch.put({ ...scratch.draft(), path: `${scratch.prefix}/Mixed.Case` });
    const { path } = await run.main.get('memory_read', { path: dotted.path });
    run.expect('MEM-01', 'capitals and dots are kept', path === dotted.path, path);
    for (const path of invalidPaths(scratch.prefix)) {
      const { code, summary } = await scratch.attempt({ ...scratch.draft(), path });
      const got = `${summary} for ${path}`;
      run.expect('MEM-01', 'an invalid path gives invalid_input', code === 'invalid_input', got);
    }
  }),

  check(['MEM-02'], async (run) => {
    const { scratch } = run;
    const page = await scratch.put();
    const path = page.path.replace(/[a-z]+$/, (name) => name.toUpperCase());
    const { code, summary } = await scratch.attempt({ ...scratch.draft(), path });
    run.expect('MEM-02', 'a path in other case gives conflict', code === 'conflict', summary);
  }),

  check(['MEM-05'], async (run) => {
    const { scratch } = run;
    await scratch.put();
    const draft = scratch.draft({ tags: ['from-the-body'] });
    const written = await scratch.attempt(inBody(draft));
    const read = (await run.main.call('memory_read', { path: draft.path })).value;
    const isParsed =
      String(read?.frontmatter.tags) === 'from-the-body' && !read?.body.includes('---');
    const got = written.succeeded ? 'a page without its keys' : written.summary;
    run.expect('MEM-05', 'a block in the body becomes the frontmatter', isParsed, got);

    const twice = scratch.draft();
    const { code, summary } = await scratch.attempt({ ...twice, body: inBody(twice).body });
    run.expect('MEM-05', 'frontmatter given twice is refused', code === 'invalid_input', summary);
  }),

  check(['MEM-09'], async (run) => {
    const { scratch } = run;
    await scratch.put();
    const forged = nonsense();
    const by = `human:${forged}`;
    const draft = scratch.draft({
      id: forged,
      updated: LONG_AGO,
      recorded_at: LONG_AGO,
      source: { principal: by, on_behalf_of: by, client: forged },
      review: { state: 'approved', verified: [{ by, at: LONG_AGO }] },
    });
    const { succeeded, summary } = await scratch.attempt(draft);
    if (run.expect('MEM-09', 'forged stamps do not fail a write', succeeded, summary)) {
      const kept = Object.entries(await frontmatterOf(run, draft))
        .filter(([, value]) => new RegExp(`${forged}|2001-02-03`).test(JSON.stringify(value)))
        .map(([key]) => key);
      run.expect('MEM-09', 'forged stamps are dropped', kept.length === 0, kept.join(', '));
    }
  }),

  check(['TOOL-13'], async (run) => {
    const { scratch } = run;
    const page = await scratch.put();
    const edit = { ...scratch.draft(), path: page.path };
    const stale = await scratch.attempt(edit, run.main, { expected_updated: LONG_AGO });
    const isKept = stale.code === 'conflict' && (await isUnchanged(run, page));
    run.expect('TOOL-13', 'an outdated write is a conflict, and is lost', isKept, stale.summary);
    const expected_updated = (await frontmatterOf(run, page)).updated;
    const { code, summary } = await scratch.attempt(edit, run.main, { expected_updated });
    run.expect('TOOL-13', 'an up-to-date write is no conflict', code !== 'conflict', summary);
  }),

  check(['MEM-21'], async (run) => {
    const { scratch } = run;
    const page = await scratch.put({ ...scratch.draft(), path: `style/${scratch.prefix}` });
    const { value, code } = await run.main.call('memory_read', { path: page.path });
    needed(code !== 'not_found', 'needs memory.sensitive:read in --token');
    const isMarked = value?.frontmatter.sensitivity === 'sensitive';
    run.expect('MEM-21', 'a new page under style/ says that it is sensitive', isMarked);
  }),
];
