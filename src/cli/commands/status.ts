import type { Command } from 'commander';
import { listKeys } from '../../custody/slots.ts';
import { VERSION } from '../../host/version.ts';
import type { EmbedderState } from '../../search/embedder/embedder.ts';
import { memoryStatus } from '../../search/memory-status.ts';
import { inContext } from '../advice.ts';
import { describeCustody } from '../keys/wording.ts';
import { linkTo } from '../links.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { print, printJson, table } from '../output.ts';
import { canUnlock, type Session, withSession } from '../session.ts';
import { describeDatabase } from '../storage.ts';

const NOT_UNLOCKED = 'unknown without HOLDALL_PASSPHRASE';

export function addStatusCommand(program: Command): void {
  program
    .command('status')
    .description('show what is stored, where, and how search stands')
    .addOption(jsonOption())
    .action((options: JsonOption, command: Command) =>
      withSession(command, (session) => showStatus(session, options)),
    );
}

async function showStatus({ host, context, run }: Session, options: JsonOption): Promise<void> {
  const { custody, locked } = await run(listKeys);
  const counts = canUnlock(context) ? await run(memoryStatus) : undefined;
  const embedder = host.search.embedderFor(context);
  const state = embedder.state();
  const status = {
    version: VERSION,
    context: context.handle,
    custody,
    locked,
    pages: counts?.pages ?? null,
    pending_embeddings: counts?.pending_embeddings ?? null,
    embedder: state.kind === 'available' ? (embedder.model?.name ?? null) : null,
    embedder_state: state.kind,
    embedder_endpoint: embedder.sendsTextTo ?? null,
    dashboard: linkTo('', host),
    data_folder: host.settings.dataFolder,
    database: describeDatabase(host.settings),
  };
  if (options.json) {
    return printJson(status);
  }
  const rows = [
    ['Version', status.version],
    ['Context', status.context],
    ['Keys', inContext({ host, context }, describeCustody(status))],
    ['Pages', status.pages ?? NOT_UNLOCKED],
    ['Not yet embedded', status.pending_embeddings ?? NOT_UNLOCKED],
    ['Embedder', status.embedder ?? `none, so search runs on keywords. ${whyNoModel(state)}`],
    ...(embedder.sendsTextTo ? [['Text is sent to', embedder.sendsTextTo]] : []),
    ['Dashboard', `${status.dashboard}, while holdall serve runs`],
    ['Data folder', status.data_folder],
    ['Database', status.database],
  ];
  await print(table(rows));
}

function whyNoModel(state: EmbedderState): string {
  if (state.kind === 'failed') {
    return state.reason;
  }
  return state.kind === 'off'
    ? 'HOLDALL_EMBEDDER is none.'
    : '`holdall serve` downloads the model.';
}
