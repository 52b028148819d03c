import { mentions } from '../client/outcome.ts';
import { check } from '../run.ts';
import { needed } from '../stops.ts';
import { framesOf } from './framing.ts';
import { placesShowing } from './retrieval.ts';

export const REVIEW_CHECKS = [
  check(['MEM-14'], async (run) => {
    const member = run.as('member');
    const { scratch } = run;
    const { partitions } = await member.get('partition_list');
    const { name: partition } = needed(
      partitions.find(
        ({ access, review_required }) =>
          access.includes('propose') && (review_required || !access.includes('write')),
      ),
      'needs a partition in which --member-token can only propose',
    );
    const draft = scratch.draft({ partition });
    const { value, code, summary } = await scratch.attempt(draft, member);
    const isHeld =
      value?.applied === false && value.review_state === 'proposed' && !!value.revision;
    const isHonest = isHeld || code === 'forbidden';
    run.expect('MEM-14', 'the write is forbidden, or called a proposal', isHonest, summary);
  }),

  check(['MEM-15'], async (run) => {
    const { scratch, main } = run;
    const draft = scratch.draft();
    await scratch.propose(draft);
    const asked = { include_review: ['proposed'] };
    const places = await placesShowing(main, draft);
    run.expect('MEM-15', 'a proposal is left out unless asked for', !places, places);
    const list = await main.call('memory_list', { prefix: draft.path, ...asked });
    run.expect('MEM-15', 'its author can ask for it', list.value?.pages.length === 1, list.summary);

    const member = run.as('member');
    const toMember = await placesShowing(member, draft, asked);
    const isHidden = !toMember && !mentions(await member.probe('review_list'), draft.path);
    const got = toMember || 'review_list';
    run.expect('MEM-15', 'a member who does not review cannot', isHidden, got);
  }),

  check(['SEC-11'], async (run) => {
    const { scratch, main } = run;
    const { path } = await scratch.put();
    const draft = { ...scratch.draft(), path };
    const revision = await scratch.propose(draft);
    const { texts } = await main.call('memory_read', { path, revision });
    const text = texts.join('\n');
    needed(text.includes(draft.query), 'no text block shows the proposal');
    const frame = framesOf(text).find(({ content }) => content.includes(draft.query));
    const isMarked = /\sreview=["']proposed["']/.test(frame?.attributes ?? '');
    run.expect('SEC-11', 'a proposal is framed with review="proposed"', isMarked);
  }),
];
