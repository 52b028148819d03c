import { listProposals } from '../../memory/review/list-proposals.ts';
import { resolveProposal } from '../../memory/review/resolve-proposal.ts';
import { proposePage } from '../../memory/write-page.ts';
import { CHANGES, defineTool, READS } from '../tool.ts';

export const memoryProposeTool = defineTool({
  title: 'Propose memory change',
  description:
    'Call this instead of memory_write when a person should check the change first: something ' +
    'you inferred, or that contradicts a page. It takes the same arguments, and a note that says ' +
    'why. Nothing changes until a reviewer approves it, so do not tell the user that it is saved.',
  hints: { readOnlyHint: false, destructiveHint: false, idempotentHint: false },
  operation: proposePage,
});

export const reviewListTool = defineTool({
  title: 'List pending reviews',
  description:
    'Call this to see the proposals that wait for review: your own, and those that you may ' +
    'resolve. memory_read with its path and revision gives the proposed text, which is not ' +
    'approved knowledge.',
  hints: READS,
  operation: listProposals,
  present: ({ items, ...facts }) => ({
    facts: { returned: items.length, ...facts },
    stored: items.map(({ title, state, generated, ...item }) => ({
      attributes: {
        kind: 'revision',
        review: state,
        principal: generated.by,
        updated: generated.at,
        ...item,
      },
      text: title,
    })),
  }),
});

export const reviewResolveTool = defineTool({
  title: 'Resolve a review',
  description:
    'Call this only when the user has decided on a proposal from review_list. approve makes it ' +
    'the page that everybody reads, and reject leaves the page as it is. If the page has changed ' +
    'since in a way that approving could undo, approve fails and says so.',
  hints: CHANGES,
  operation: resolveProposal,
});
