import { isJsonObject } from '../../pcp/json.ts';
import { check } from '../run.ts';
import { needed } from '../stops.ts';
import { entriesFor, has } from './audit.ts';
import { closedPage } from './partitions.ts';
import { placesShowing } from './retrieval.ts';
import { frontmatterOf } from './writing.ts';

export const DELEGATION_CHECKS = [
  check(['SCOPE-07'], async (run) => {
    const agent = run.as('agent');
    const { scratch } = run;
    const draft = scratch.draft();
    const entries = await entriesFor(run, () => scratch.put(draft, agent), has('memory_write'));
    const { source } = await frontmatterOf(run, draft);
    const { principal, on_behalf_of } = isJsonObject(source) ? source : {};
    const isStamped = /^agent:/.test(`${principal}`) && /^human:/.test(`${on_behalf_of}`);
    const got = `${principal} for ${on_behalf_of}`;
    if (run.expect('SCOPE-07', 'the page names the agent and the human', isStamped, got)) {
      needed(has('memory_write')(entries), "needs a --token that sees the agent's log entries");
      const namesBoth = entries.some(
        (entry) => entry.principal === principal && entry.on_behalf_of === on_behalf_of,
      );
      run.expect('SCOPE-07', 'so does the log entry', namesBoth);
    }
  }),

  check(['SCOPE-06'], async (run) => {
    const agent = run.as('agent');
    const page = await closedPage(run);
    const read = await agent.probe('memory_read', { path: page.path });
    const places = (await placesShowing(agent, page)) || (read.succeeded ? 'memory_read' : '');
    run.expect('SCOPE-06', 'an agent cannot read what its human cannot', !places, places);
  }),
];
