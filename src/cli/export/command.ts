import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { hasUserKeys } from '../../access/custody.ts';
import type { Operation } from '../../access/operation.ts';
import type { Services } from '../../host/host.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { ArchiveFile } from '../../portability/export/archive-files.ts';
import { exportForLeaverTo, exportTo } from '../../portability/export/direct.ts';
import type { Locks } from '../../portability/export/encryption.ts';
import type { Destination, ExportSummary } from '../../portability/export/exporting.ts';
import { type ArchiveFormat, streamOf } from '../../portability/export/pack.ts';
import { exportWithoutKeys } from '../../portability/export/without-keys.ts';
import { UsageError } from '../failure.ts';
import { warn } from '../import-report.ts';
import { commaList, type JsonOption, jsonOption } from '../options.ts';
import { printJson, say } from '../output.ts';
import { withSession } from '../session.ts';
import { stopRequested } from '../signals.ts';
import { claimFile, claimFolder, saveFile, saveFolder } from './drafts.ts';
import { type LockOptions, locksOf } from './locks.ts';

interface Options extends LockOptions, JsonOption {
  folder?: boolean;
  withoutKeys?: boolean;
}

interface LeaverOptions extends Options {
  paths?: string[];
  bucket?: string;
}

type Exporter<Input> = (to: Destination, locks: Locks) => Operation<Input, ExportSummary, Services>;

const LEAVES_CUSTODY =
  'This context is under your own keys, and the export will be plain text. To encrypt it, add ' +
  '--passphrase or --recipient.';

export function addExportCommand(program: Command): void {
  withTargetOptions(program.command('export <file>'))
    .description('write everything to a PCP archive: .zip, .tar or .tar.gz')
    .option('--encrypt-health', 'use that key for the health profile alone')
    .addOption(
      new Option(
        '--without-keys',
        'when every secret is lost: only the members and the logs',
      ).conflicts(['passphrase', 'recipient', 'folder', 'encryptHealth', 'json']),
    )
    .action((file: string, { withoutKeys }: Options, command: Command) =>
      withoutKeys ? writeWithoutKeys(command, file) : write(command, file, exportTo, {}),
    );
}

async function writeWithoutKeys(command: Command, target: string): Promise<void> {
  await claimFile(command, target);
  await withSession(command, async ({ run }) => {
    await saveFile(target, (await run(exportWithoutKeys, { format: formatOf(target) })).content);
    say(`Exported the members and the logs to ${target}. Its manifest lists what stays sealed.`);
  });
}

export function addMemberExportCommand(member: Command): void {
  withTargetOptions(member.command('export <id> <file>'))
    .description('write the pages that a member created to an archive that they can take along')
    .option('--paths <paths>', 'these pages instead, separated by commas', commaList)
    .option('--bucket <name>', "this bucket's pages instead")
    .action((id: string, file: string, { paths, bucket }: LeaverOptions, command: Command) =>
      write(command, file, exportForLeaverTo, { id, paths, partition: bucket }),
    );
}

function withTargetOptions(command: Command): Command {
  return command
    .addOption(
      new Option(
        '--passphrase',
        'encrypt with a passphrase: asked for, or HOLDALL_PASSPHRASE',
      ).conflicts('recipient'),
    )
    .option(
      '--recipient <key>',
      'encrypt to an age public key; repeat it for several',
      (key: string, earlier: string[] = []) => [...earlier, key],
    )
    .option('--folder', 'write a plain folder of Markdown files instead')
    .addOption(jsonOption());
}

async function write<Input>(
  command: Command,
  target: string,
  exporter: Exporter<Input>,
  input: object,
): Promise<void> {
  const options = command.opts<Options>();
  const destination = await destinationOf(command, target, options);
  const locks = await locksOf(options);
  await withSession(command, async (session) => {
    if (hasUserKeys(session.context) && !locks.lock) {
      await warn(command, [LEAVES_CUSTODY], {});
    }
    const stopping = new AbortController();
    void stopRequested().then(() => stopping.abort());
    const summary = await session.host.runner.run(
      await session.caller(),
      exporter(destination, locks),
      input,
      { signal: stopping.signal, progress: say },
    );
    if (options.json) {
      await printJson({ path: target, encrypted: Boolean(locks.lock), ...summary });
    }
    report(target, summary, locks);
  });
}

async function destinationOf(
  command: Command,
  target: string,
  options: Options,
): Promise<Destination> {
  const isEncrypted = Boolean(options.passphrase || options.recipient) && !options.encryptHealth;
  if (options.folder) {
    if (isEncrypted) {
      throw new UsageError('a folder cannot be encrypted. Leave out --folder, or the key.');
    }
    await claimFolder(target);
    return { files: (files) => saveFolder(target, (draft) => writeFiles(draft, files)) };
  }
  if (/\.age$/i.test(target) && !isEncrypted) {
    throw new UsageError(
      '.age is for a wholly encrypted archive. Add --passphrase or --recipient.',
    );
  }
  await claimFile(command, target);
  return { format: formatOf(target), bytes: (bytes) => saveFile(target, bytes) };
}

function formatOf(file: string): ArchiveFormat {
  if (/\.(tar\.gz|tgz)(\.age)?$/i.test(file)) {
    return 'tar.gz';
  }
  return /\.tar(\.age)?$/i.test(file) ? 'tar' : 'zip';
}

async function writeFiles(folder: string, files: AsyncIterable<ArchiveFile>): Promise<void> {
  for await (const file of files) {
    const path = join(folder, file.path);
    try {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await pipeline(streamOf(file), createWriteStream(path, { flags: 'wx', mode: 0o600 }));
    } catch (error) {
      if (/^(EEXIST|ENOTDIR|EISDIR)$/.test((error as NodeJS.ErrnoException).code ?? '')) {
        const clash = 'a page named "a" and pages under "a.md/" cannot share a folder';
        throw new PcpError('conflict', `${clash}; move one, or export an archive`);
      }
      throw error;
    }
  }
}

function report(target: string, { page_count, omitted }: ExportSummary, locks: Locks): void {
  say(`Exported ${page_count} ${page_count === 1 ? 'page' : 'pages'} to ${target}.`);
  if (locks.lock) {
    say('It is encrypted with age. Without its key, nobody can open it.');
  } else {
    const exception = locks.healthLock ? ', apart from the health profile' : '';
    say(`It is not encrypted${exception}: anyone who gets it can read it.`);
  }
  for (const { what, count } of omitted.filter(({ reason }) => reason === 'error')) {
    say(`Left out as damaged, which the manifest says too: ${what} (${count}).`);
  }
}
