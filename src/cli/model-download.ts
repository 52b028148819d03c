import type { DownloadProgress, Embedder } from '../search/embedder/embedder.ts';
import { say } from './output.ts';

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

/** Says on stderr where the model is, and fetches a missing one. Never rejects or delays `ended`. */
export async function downloadModel(embedder: Embedder, ended: Promise<void>): Promise<void> {
  if (embedder.sendsTextTo) {
    say(
      `Pages, sensitive ones too, and queries are sent to ${embedder.sendsTextTo} for embedding.`,
    );
  }
  if (embedder.state().kind !== 'absent') {
    return;
  }
  say(`Downloading ${embedder.model?.name}, once. Until it is here, search runs on keywords.`);
  const { isTTY } = process.stderr;
  const download = embedder.download(isTTY ? inSteps(100, drawBar) : inSteps(4, sayShare));
  await Promise.race([download, ended.catch(() => {})]);
  if (isTTY) {
    process.stderr.write(CLEAR_LINE);
  }

  const state = embedder.state();
  if (state.kind === 'failed') {
    say(`${state.reason} Search runs on keywords, and the next start tries again.`);
  } else if (state.kind === 'available') {
    say('The model is here: search now also finds by meaning.');
  }
}

type Report = (progress: DownloadProgress) => void;

function inSteps(steps: number, report: Report): Report {
  let reached = 0;
  return (progress) => {
    const step = Math.floor((steps * progress.received) / progress.total);
    if (step > reached) {
      reached = step;
      report(progress);
    }
  };
}

function share({ received, total }: DownloadProgress): string {
  return `${Math.floor((100 * received) / total)}% of ${Math.round(total / 1e6)} MB`;
}

function sayShare(progress: DownloadProgress): void {
  say(`Downloaded ${share(progress)}.`);
}

function drawBar(progress: DownloadProgress): void {
  const bar = '#'.repeat(Math.floor((BAR_WIDTH * progress.received) / progress.total));
  process.stderr.write(`${CLEAR_LINE}[${bar.padEnd(BAR_WIDTH)}] ${share(progress)}`);
}
