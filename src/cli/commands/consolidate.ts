import { type Command, Option } from 'commander';
import { consolidate } from '../../consolidation/consolidate.ts';
import {
  type ConsolidationView,
  setConsolidation,
  showConsolidation,
  stopConsolidation,
} from '../../consolidation/settings.ts';
import { commandFor } from '../advice.ts';
import { existingBucketName } from '../buckets/views.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { bucketOption, type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { print, printJson, say, table } from '../output.ts';
import { type Session, withSession } from '../session.ts';
import { readText } from '../text-input.ts';

interface SetOptions {
  model: string;
  keyFile?: string;
  private?: boolean;
}

interface RunOptions extends JsonOption {
  bucket?: string;
  sensitive?: boolean;
  batches: number;
  dryRun?: boolean;
  skip?: boolean;
}

export function addConsolidateCommand(program: Command): void {
  const group = program
    .command('consolidate')
    .description('have a language model propose lasting pages from raw ones');

  group
    .command('set <url>')
    .description('name an OpenAI-compatible endpoint, up to and including /v1')
    .requiredOption('--model <name>', "the model's name there")
    .option('--key-file <file>', 'read its key from this file, or with - from standard input')
    .option('--private', 'allow it to be on this machine or a private network, and without TLS')
    .action((url: string, { keyFile, ...options }: SetOptions, command: Command) =>
      withSession(command, async (session) => {
        const key = keyFile === undefined ? undefined : (await readText(keyFile)).trim();
        await show(session, await session.run(setConsolidation, { url, key, ...options }));
        say(`Pages are sent there only when you ask: ${commandFor(session, 'consolidate run')}`);
      }),
    );

  group
    .command('show')
    .description('show the endpoint')
    .addOption(jsonOption())
    .action((options: JsonOption, command: Command) =>
      withSession(command, async (session) => {
        const view = await session.run(showConsolidation);
        await (options.json ? printJson(view) : show(session, view));
      }),
    );

  group
    .command('run')
    .description('send what is new or changed to the endpoint, and store its proposals')
    .addOption(bucketOption('this bucket instead of the default one'))
    .option('--sensitive', 'the sensitive pages, instead of the others')
    .option('--batches <count>', 'the most requests to make', wholeNumber(1), 10)
    .option('--dry-run', 'only name the pages of the next batch')
    .addOption(
      new Option('--skip', 'pass over the next batch without sending it').conflicts('dryRun'),
    )
    .addOption(jsonOption())
    .action((options: RunOptions, command: Command) =>
      withSession(command, (session) => runBatches(session, options, command)),
    );

  group
    .command('off')
    .description('forget the endpoint, its key, and which pages it has read')
    .action((_options, command: Command) =>
      withSession(command, async (session) => show(session, await session.run(stopConsolidation))),
    );
}

function howToTurnOn(session: Session): string {
  return `Turn it on with: ${commandFor(session, 'consolidate set URL --model NAME')}`;
}

async function show(session: Session, { endpoint }: ConsolidationView): Promise<void> {
  if (!endpoint) {
    return say(`Consolidation is off. ${howToTurnOn(session)}`);
  }
  await print(
    table([
      ['Endpoint', endpoint.private ? `${endpoint.url} (private)` : endpoint.url],
      ['Model', endpoint.model],
      ['Key', endpoint.has_key ? 'set' : 'none'],
    ]),
  );
}

function modeOf({ dryRun, skip }: RunOptions): 'preview' | 'skip' | 'send' {
  if (dryRun) {
    return 'preview';
  }
  return skip ? 'skip' : 'send';
}

async function runBatches(session: Session, options: RunOptions, command: Command): Promise<void> {
  const { sensitive } = options;
  const { endpoint } = await session.run(showConsolidation);
  if (!endpoint) {
    throw new UsageError(`consolidation is off. ${howToTurnOn(session)}`);
  }
  const partition = await existingBucketName(session, options.bucket);
  const mode = modeOf(options);
  if (mode === 'send') {
    await confirm(
      command,
      `This sends ${sensitive ? 'sensitive pages' : 'pages'} to ${endpoint.url}.`,
    );
  }

  const all = { pages: [] as object[], proposals: [] as object[], has_more: true };
  for (let left = mode === 'send' ? options.batches : 1; left > 0 && all.has_more; left--) {
    const { pages, proposals, has_more } = await session.run(consolidate, {
      partition,
      sensitive,
      mode,
    });
    all.pages.push(...pages);
    all.proposals.push(...proposals);
    all.has_more = has_more;
    const results = mode === 'send' ? proposals : pages;
    for (const { path } of pages.filter(({ cut }) => cut)) {
      say(`${path} is long, so only its start is read.`);
    }
    for (const { path } of options.json ? [] : results) {
      await print(path);
    }
  }
  if (options.json) {
    return printJson(all);
  }
  if (mode === 'send') {
    const counts = `Pages sent: ${all.pages.length}. Proposals: ${all.proposals.length}.`;
    say(`${counts} See them with: ${commandFor(session, 'review list')}`);
  }
  if (all.has_more) {
    say('More pages wait for a further run.');
  }
}
