import type { Command } from 'commander';
import { PcpError } from '../../pcp/errors.ts';
import { addKeyOptions, type KeyOptions, readArchiveKeys } from '../archive-keys.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { print, printJson, say } from '../output.ts';

export function addVerifyCommand(program: Command): void {
  addKeyOptions(program.command('verify <file>'))
    .description("check anyone's PCP archive; needs no data folder")
    .addOption(jsonOption())
    .action(async (file: string, options: KeyOptions & JsonOption) => {
      try {
        await verify(file, options);
      } catch (error) {
        if (options.json && error instanceof PcpError) {
          await printJson({ valid: false, problems: error.details.violations ?? [error.message] });
        }
        throw error;
      }
    });
}

async function verify(file: string, options: KeyOptions & JsonOption): Promise<void> {
  const { openSource } = await import('../../portability/source/open-source.ts');
  const { openArchive } = await import('../../portability/archive/open-archive.ts');
  const keys = await readArchiveKeys(options);
  const source = await openSource(file, keys);
  const archive = await openArchive(source, keys).finally(() => source.close());
  const { coverage, exporter, exported_at, memory } = archive.manifest;
  const locked = archive.files.flatMap(({ locked }) => locked ?? []);
  const damaged = locked.find(({ code }) => code === 'invalid_input');
  if (damaged) {
    throw damaged;
  }
  const notes = [
    ...archive.notes,
    ...locked.map(({ message }) => `Checked only by its hash: ${message}.`),
  ];
  if (options.json) {
    await printJson({
      valid: true,
      coverage,
      exporter: exporter.name,
      exported_at,
      manifest_sha256: archive.manifestSha256,
      files: archive.files.length,
      locked_files: locked.length,
      pages: memory.page_count,
      notes,
    });
    return;
  }
  const counts = `Pages: ${memory.page_count}. Files: ${archive.files.length}.`;
  await print(`Valid: a ${coverage} archive, exported ${exported_at}. ${counts}`);
  notes.forEach(say);
}
