import type { Call } from '../../access/operation.ts';
import { waitFor } from '../../access/progress.ts';
import type { HistoryRecords } from '../../store/context/history.ts';
import { cell } from '../index/columns.ts';
import type { ContextIndex } from '../index/context-index.ts';
import type { OpenIndex } from '../open-index.ts';
import { buildMask, type Selection } from '../ranking/mask.ts';
import { type Chosen, type Found, readIndexed, withPages } from '../read-indexed.ts';
import { backlogOf, type WaitingPassage } from '../vectors/backlog.ts';
import { embedPassages } from '../vectors/embed-passages.ts';
import type { Quantized } from '../vectors/vector-table.ts';
import { PastIndex } from './past-index.ts';

/** Former text has no stored vectors, so a search embeds this much of it for itself. */
const MAX_EMBEDDED = 48;

interface Past {
  as_of_exact: boolean;
  /** Passages that only their keywords could find. */
  unembedded: number;
}

interface Question<Choice> {
  selection: Selection;
  byMeaning: boolean;
  choose(index: ContextIndex): Choice;
}

/** As `readIndexed`, among the pages as they stood at the selection's instant, if it has one. */
export async function readAsOf<Choice extends Chosen>(
  call: Call,
  open: OpenIndex,
  question: Question<Choice>,
): Promise<Found<Choice> & { past?: Past }> {
  const { selection, byMeaning } = question;
  if (selection.recordedBy === Infinity) {
    return readIndexed(call, open, () => question.choose(open.index));
  }
  const history = call.records.asOf(selection.recordedBy);
  const index = new PastIndex(open.index, history, selection.recordedBy);
  await waitFor(call, 'Indexing earlier versions', index.catchUp());

  const waiting = byMeaning ? waitingIn(index.view().former, selection).next : [];
  const vectors = await waitFor(call, 'Embedding earlier versions', embed(open, history, waiting));
  while (!index.isLevel) {
    await index.catchUp();
  }

  const { choice, past } = chooseWith(vectors, open, index, question);
  const pages = await history.byKeys(choice.hits.map(({ key }) => key));
  return { ...choice, found: withPages(choice.hits, pages), past };
}

/** The shared table holds these vectors only while nothing else can run. */
function chooseWith<Choice>(
  vectors: ReadonlyMap<number, Quantized>,
  { index: { vectors: table } }: OpenIndex,
  index: PastIndex,
  { selection, byMeaning, choose }: Question<Choice>,
): { choice: Choice; past: Past } {
  const slots = new Map(table && [...vectors].map(([hash, vector]) => [hash, table.add(vector)]));
  try {
    const { whole, former } = index.view(slots);
    const past = {
      as_of_exact: !hasStandIn(whole, selection),
      unembedded: byMeaning ? waitingIn(former, selection).passages : 0,
    };
    return { choice: choose(whole), past };
  } finally {
    for (const slot of slots.values()) {
      table?.release(slot);
    }
  }
}

function waitingIn(index: ContextIndex, selection: Selection) {
  return backlogOf(buildMask(index, selection), MAX_EMBEDDED);
}

function hasStandIn(index: ContextIndex, selection: Selection): boolean {
  return buildMask(index, selection).parts.some(({ segment, rows }) =>
    rows.some((row) => cell(segment.data.pages.updated, row) > selection.recordedBy),
  );
}

/** By hash. A failure leaves the passages to their keywords, and the result says so. */
async function embed(
  { embedder, storage }: OpenIndex,
  history: HistoryRecords,
  waiting: readonly WaitingPassage[],
): Promise<Map<number, Quantized>> {
  if (waiting.length === 0) {
    return new Map();
  }
  const pages = await history.byKeys(waiting.map(({ pageKey }) => pageKey));
  try {
    const vectors = await embedPassages(embedder, waiting, pages);
    return new Map(vectors.map((vector) => [vector.hash, vector]));
  } catch (err) {
    storage.log.warn({ err }, 'cannot embed earlier versions');
    return new Map();
  }
}
