import type { Command } from 'commander';
import { createTwoFilesPatch } from 'diff';
import { stringify } from 'yaml';
import { OVERWRITE } from '../../memory/review/draft-now.ts';
import { listProposals, type ReviewItem } from '../../memory/review/list-proposals.ts';
import { resolveProposal } from '../../memory/review/resolve-proposal.ts';
import { PcpError } from '../../pcp/errors.ts';
import { bucketName } from '../buckets/views.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { bucketOption, type JsonOption, jsonOption } from '../options.ts';
import { localTime, oneLine, print, printJson, printListing, say } from '../output.ts';
import { readWhole, type WholePage } from '../page-reference.ts';
import { collect } from '../paging.ts';
import { type Session, withSession } from '../session.ts';

/** They differ in every proposal, and would bury what its author changed. */
const STAMPS = ['updated', 'recorded_at', 'id', 'review', 'x_edited_by'];

/** Beyond this many changed lines a diff is slow to find, and no help. */
const LONGEST_DIFF = 2000;

interface Filter {
  bucket?: string;
  client?: string;
  rejected?: boolean;
}

interface Decision extends Filter {
  note?: string;
  overwrite?: boolean;
}

export function addReviewCommand(program: Command): void {
  const review = program.command('review').description('decide on the changes that were proposed');

  review
    .command('list', { isDefault: true })
    .description('list the proposals that wait, oldest first')
    .addOption(bucketOption('only those in this bucket'))
    .option('--client <name>', 'only those of this client')
    .option('--rejected', 'the rejected ones instead')
    .addOption(jsonOption())
    .action((options, command: Command) => withSession(command, (s) => list(s, options)));

  review
    .command('show <id-or-path>')
    .description('print what a proposal would change, as a diff')
    .addOption(jsonOption())
    .action((reference: string, options: JsonOption, command: Command) =>
      withSession(command, (session) => show(session, reference, options)),
    );

  review
    .command('approve [ids-or-paths...]')
    .description('apply proposals')
    .option('--client <name>', 'all those of this client; an import here is `cli`')
    .option('--overwrite', 'even over a page that has changed since; its text stays in history')
    .option('--note <text>', 'for their authors')
    .action((references: string[], options: Decision, command: Command) =>
      withSession(command, async (session) => {
        const chosen = await choose(session, references, options, command, 'approves');
        await resolve(session, chosen, options.overwrite ? OVERWRITE : 'approve', options);
      }),
    );

  review
    .command('reject [ids-or-paths...]')
    .description('turn proposals down')
    .option('--client <name>', 'all those of this client')
    .option('--note <text>', 'for their authors')
    .action((references: string[], options: Decision, command: Command) =>
      withSession(command, async (session) => {
        const chosen = await choose(session, references, options, command, 'rejects');
        await resolve(session, chosen, 'reject', options);
      }),
    );
}

async function proposals(session: Session, filter: Filter): Promise<ReviewItem[]> {
  const { run, context } = session;
  if (!context.features.includes('review')) {
    return [];
  }
  const partition = await bucketName(session, filter.bucket);
  const request = { state: filter.rejected ? 'rejected' : 'proposed', partition };
  const { items } = await collect(Number.POSITIVE_INFINITY, async (position) => {
    const found = await run(listProposals, { ...request, ...position });
    return { items: found.items, cursor: found.next_cursor };
  });
  return items.filter(({ client }) => client === (filter.client ?? client));
}

/** The id comes first: a client chooses its paths, and could pick another proposal's id. */
function pick(items: readonly ReviewItem[], reference: string): ReviewItem {
  const byId = items.find(({ revision }) => revision === reference);
  const matches = byId ? [byId] : items.filter(({ path }) => path === reference);
  const [item, another] = matches;
  if (!item) {
    throw new UsageError(`no proposal that waits is named ${reference}. See: holdall review`);
  }
  if (another) {
    const ids = matches.map(({ revision }) => revision).join(', ');
    throw new UsageError(`that page has several proposals. Name one by its id: ${ids}`);
  }
  return item;
}

async function list(session: Session, options: Filter & JsonOption): Promise<void> {
  const items = await proposals(session, options);
  await printListing(options, {
    json: { items },
    heading: ['ID', 'PROPOSED', 'BY', 'BUCKET', 'CHANGE', 'PATH', 'TITLE'],
    rows: items.map((item) => [
      item.revision,
      localTime(item.generated.at),
      `${item.client} (${item.generated.by})`,
      item.partition,
      kindOf(item),
      item.path,
      item.title,
    ]),
    whenEmpty: 'There are no such proposals.',
  });
}

function kindOf({ target_exists, outdated }: ReviewItem): string {
  if (!target_exists) {
    return 'new';
  }
  return outdated ? 'edit, outdated' : 'edit';
}

async function show(session: Session, reference: string, options: JsonOption): Promise<void> {
  const item = pick(await proposals(session, {}), reference);
  const { path, revision } = item;
  const proposed = await readWhole(session, { path, revision });
  const current = item.target_exists ? await readWhole(session, { path }) : undefined;
  if (options.json) {
    return printJson({ ...item, current, proposed });
  }

  say(`${revision}, from ${oneLine(item.client)} (${item.generated.by}) for ${item.partition}.`);
  if (item.note) {
    say(`Its note: ${oneLine(item.note)}`);
  }
  if (item.outdated) {
    say('The page has changed since this was proposed. This is what --overwrite would do.');
  }
  const [before, after] = [current ? fileOf(current) : '', fileOf(proposed)];
  const limits = { maxEditLength: LONGEST_DIFF };
  const diff = createTwoFilesPatch(path, path, before, after, 'current', 'proposed', limits);
  if (diff === undefined) {
    say('Too much differs for a diff. This is the proposed page.');
  }
  await print(diff ?? after);
}

function fileOf({ frontmatter, body }: WholePage): string {
  const keys = Object.entries(frontmatter).filter(([key]) => !STAMPS.includes(key));
  const block = stringify(Object.fromEntries(keys), { sortMapEntries: true });
  return `---\n${block}---\n${body.endsWith('\n') ? body : `${body}\n`}`;
}

async function choose(
  session: Session,
  references: string[],
  options: Decision,
  command: Command,
  deed: 'approves' | 'rejects',
): Promise<ReviewItem[]> {
  const isByClient = options.client !== undefined;
  if (isByClient === references.length > 0) {
    throw new UsageError('name either the proposals, or a client with --client.');
  }
  const waiting = await proposals(session, options);
  if (isByClient) {
    await confirm(command, `This ${deed} every proposal of that client: ${waiting.length}.`);
  }
  return isByClient ? waiting : references.map((reference) => pick(waiting, reference));
}

/** One conflict does not hold up the others. */
async function resolve(
  { run }: Session,
  items: readonly ReviewItem[],
  verb: string,
  { note }: Decision,
): Promise<void> {
  const problems: string[] = [];
  for (const { path, revision } of items) {
    try {
      const { state } = await run(resolveProposal, { path, revision, verb, note });
      say(`${path}: ${state}.`);
    } catch (error) {
      if (!(error instanceof PcpError)) {
        throw error;
      }
      problems.push(`${revision} (${path}): ${error.message.replace(OVERWRITE, '--overwrite')}.`);
    }
  }
  if (problems.length > 0) {
    throw new UsageError(problems.join(' '));
  }
}
