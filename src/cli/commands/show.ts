import { open, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { stringify } from 'yaml';
import type { PageAddress } from '../../memory/locate.ts';
import { readPage } from '../../memory/read-page.ts';
import { readOriginal } from '../../portability/import/original.ts';
import { UsageError } from '../failure.ts';
import { asOfOption, type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { localTime, print, printJson, printListing, say } from '../output.ts';
import { atPage, readWhole } from '../page-reference.ts';
import { type Session, withSession } from '../session.ts';

interface Options extends JsonOption {
  version?: number;
  history?: boolean;
  asOf?: string;
  original?: string;
}

export function addShowCommand(program: Command): void {
  program
    .command('show <path-or-id>')
    .description('print a whole page')
    .option('--version <number>', 'an earlier version; 1 is the oldest', wholeNumber(1))
    .option('--history', 'list its earlier versions instead')
    .addOption(
      new Option('--original <file>', 'save the document that it was imported from').conflicts([
        'version',
        'history',
        'json',
      ]),
    )
    .addOption(asOfOption().conflicts(['version', 'history', 'original']))
    .addOption(jsonOption())
    .action((reference: string, options: Options, command: Command) =>
      withSession(command, (session) =>
        atPage(session, reference, (address) =>
          options.original === undefined
            ? (options.history ? history : show)(session, address, options)
            : saveOriginal(session, address, options.original),
        ),
      ),
    );
}

async function show(session: Session, address: PageAddress, options: Options): Promise<void> {
  const page = await readWhole(session, {
    ...address,
    version: options.version,
    as_of: options.asOf,
  });
  await (options.json
    ? printJson(page)
    : print(`---\n${stringify(page.frontmatter)}---\n${page.body}`));
}

async function history({ run }: Session, address: PageAddress, options: Options): Promise<void> {
  const upTo = async (version?: number) =>
    (await run(readPage, { ...address, history: true, version })).versions ?? [];

  const versions = await upTo(options.version);
  for (let oldest = versions[0]; oldest && oldest.version > 1; oldest = versions[0]) {
    versions.unshift(...(await upTo(oldest.version - 1)));
  }
  await printListing(options, {
    json: { versions },
    heading: ['VERSION', 'WRITTEN', 'REPLACED', 'BY', 'CHARACTERS'],
    rows: versions.map(({ version, updated, replaced, client, characters }) => [
      version,
      localTime(updated),
      localTime(replaced),
      client,
      characters,
    ]),
    whenEmpty: 'The page has no earlier versions.',
  });
}

async function saveOriginal(session: Session, address: PageAddress, path: string): Promise<void> {
  const { name, content } = await session.run(readOriginal, address);
  const file = await open(path, 'wx', 0o600).catch(({ code }: NodeJS.ErrnoException) => {
    const problem = code === 'EEXIST' ? 'exists already' : `cannot be written (${code})`;
    throw new UsageError(`${path} ${problem}. Give another name.`);
  });
  try {
    await pipeline(content, file.createWriteStream());
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
  say(`Saved ${name} as ${path}.`);
}
