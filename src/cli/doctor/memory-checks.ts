import { addPage } from '../../memory/add-page.ts';
import { purgePage } from '../../memory/delete-page.ts';
import { searchMemory } from '../../search/find-pages.ts';
import { memoryStatus } from '../../search/memory-status.ts';
import { commandFor } from '../advice.ts';
import { explain } from '../failure.ts';
import type { Session } from '../session.ts';
import { describeDatabase } from '../storage.ts';
import { type Finding, failed, noted, passed } from './finding.ts';

const TAG = 'holdall-doctor';
/** Always the same, so that a run finds and removes the page of one that was killed. */
const TEST_PAGE = {
  body: 'The physician prescribed antibiotics for the infection.',
  frontmatter: { title: 'Holdall self-test', tags: [TAG] },
};
const KEYWORD = 'antibiotics';
/** Has no word in common with the page. */
const PARAPHRASE = 'which medicine cures a bacterial illness';

const SEE_LOG = 'Run it again with HOLDALL_LOG=debug, and check the disk and the database.';

export async function checkMemory(session: Session): Promise<Finding[]> {
  const { settings } = session.host;
  const { pages, pending_embeddings: pending } = await session.run(memoryStatus);
  return [
    passed('data folder', settings.dataFolder),
    passed('database', `${describeDatabase(settings)} (pages: ${pages})`),
    ...(await writeAndSearch(session)),
    // After the search, which is what loads the model.
    checkModel(session),
    pending === 0
      ? passed('pending embeddings', '0')
      : noted(
          'pending embeddings',
          String(pending),
          'Only keywords find these pages for now. "holdall embed" works through them.',
        ),
  ];
}

async function writeAndSearch(session: Session): Promise<Finding[]> {
  const { run, host, context } = session;
  let path: string;
  try {
    ({ path } = await run(addPage, TEST_PAGE));
  } catch (error) {
    return [failed('write', explain(error), SEE_LOG)];
  }

  const findings = [passed('write', 'saved a test page')];
  findings.push(await checkSearch(session, 'search by keyword', KEYWORD, path));
  if (host.search.embedderFor(context).state().kind === 'available') {
    findings.push(await checkSearch(session, 'search by meaning', PARAPHRASE, path));
  }
  try {
    await run(purgePage, { path });
  } catch (error) {
    findings.push(
      failed('clean-up', explain(error), `Run: ${commandFor(session, `delete ${path} --purge`)}`),
    );
  }
  return findings;
}

async function checkSearch(
  { run }: Session,
  check: string,
  query: string,
  path: string,
): Promise<Finding> {
  try {
    const { results } = await run(searchMemory, { query, tags: [TAG] });
    return results.some((result) => result.path === path)
      ? passed(check, 'found the test page')
      : failed(check, 'did not find the test page', SEE_LOG);
  } catch (error) {
    return failed(check, explain(error), SEE_LOG);
  }
}

function checkModel({ host, context }: Session): Finding {
  const embedder = host.search.embedderFor(context);
  const state = embedder.state();
  if (embedder !== host.embedder) {
    return noted('model', 'none', 'The keys are your own, so no text goes to the endpoint.');
  }
  switch (state.kind) {
    case 'available':
      return passed(
        'model',
        [embedder.model?.name, embedder.sendsTextTo].filter(Boolean).join(' at '),
      );
    case 'off':
      return noted('model', 'none', 'HOLDALL_EMBEDDER is none, so search runs on keywords.');
    case 'failed':
      return failed(
        'model',
        state.reason,
        `Check HOLDALL_EMBEDDER and ${embedder.sendsTextTo ? 'HOLDALL_EMBEDDER_URL' : 'HOLDALL_MODELS'}.`,
      );
    default:
      return noted(
        'model',
        'not downloaded yet',
        'Search runs on keywords until "holdall serve" has fetched it.',
      );
  }
}
