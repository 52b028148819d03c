import type { JsonObject } from '../../pcp/json.ts';
import { nonsense } from '../client/scratch.ts';
import type { ListedTool } from '../client/tool-shapes.ts';
import { check, type Run } from '../run.ts';
import { Inapplicable, needed } from '../stops.ts';
import { entriesFor } from './audit.ts';

/** An unlisted tool may be absent or only out of scope. A call with a faulty argument tells which. */
async function optionalTool(run: Run, name: string): Promise<ListedTool> {
  const listed = run.main.listed(name);
  if (!listed) {
    const { answer, code } = await run.main.call(name, { dry_run: true, encrypt_to: 7 });
    if (answer.error || code === 'unsupported') {
      throw new Inapplicable(`only with the tool ${name}`);
    }
  }
  return needed(listed, `needs a --token that may call ${name}`);
}

async function wouldErase(run: Run, subject: string): Promise<number | undefined> {
  return (await run.main.get('erase_request', { subject, dry_run: true })).would_erase?.pages;
}

export const OPTIONAL_TOOL_CHECKS = [
  // Nothing matches the subject, so a server that takes this for a real run erases no page.
  check(['TOOL-18'], async (run) => {
    const { annotations, inputSchema } = await optionalTool(run, 'erase_request');
    run.expect('TOOL-18', 'it is marked destructive', annotations?.destructiveHint === true);
    const inputs = Object.keys(inputSchema.properties ?? {});
    const wide = inputs.filter((name) => ['principal', 'context'].includes(name));
    run.expect('TOOL-18', 'it erases no principal or context', wide.length === 0, wide.join());
    const { dry_run } = await run.main.get('erase_request', { subject: nonsense() });
    run.expect('TOOL-18', 'a call is a dry run unless it says otherwise', dry_run);
  }),

  check(['ERA-02'], async (run) => {
    needed(run.main.listed('erase_request'), 'needs a --token that may call erase_request');
    const { query, secret } = await run.scratch.put();
    needed(
      !!(await wouldErase(run, `${query} ${secret}`)),
      'a dry run does not count a matching page',
    );
    const widened = await wouldErase(run, `${query} ${nonsense()}`);
    run.expect('ERA-02', 'one word of two does not match', !widened, `${widened} pages`);
  }),

  // By a token that can read no page, so that no copy of anybody's memory is made.
  check(['TOOL-19'], async (run) => {
    await optionalTool(run, 'export_create');
    await run.scratch.put();
    const { status, coverage, page_count, download_url } = await emptyExport(run);
    run.expect('TOOL-19', 'an export without memory:read is partial', coverage === 'partial');
    needed(status === 'ready' && page_count !== undefined, 'the server gives no count at once');
    run.expect('TOOL-19', 'it holds no page', page_count === 0, `${page_count}`);
    run.expect('TOOL-19', 'a ready export has a link', !!download_url);
  }),

  check(['EXP-04'], async (run) => {
    needed(run.main.listed('export_create'), 'needs a --token that may call export_create');
    const isLogged = (entries: JsonObject[]) => entries.some(({ channel }) => channel === 'export');
    const act = async () => needed((await emptyExport(run)).status === 'ready', 'it is pending');
    run.expect('EXP-04', 'an export is logged', isLogged(await entriesFor(run, act, isLogged)));
  }),
];

async function emptyExport(run: Run) {
  const made = await run.as('writeOnly').get('export_create');
  run.leftBehind.push('what --write-only-token exported, until the server drops it');
  return made;
}
