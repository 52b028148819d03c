import { contextBrief } from '../../memory/brief.ts';
import { pageItem, partitionItem, profileItem } from '../../pcp/framing.ts';
import { defineTool, READS } from '../tool.ts';

export const contextBriefTool = defineTool({
  title: 'Get context brief',
  description:
    'Call this once at the start of every conversation, before your first answer. It tells you ' +
    'who the user is and how they like to be helped, with the start of their pinned, ' +
    'relevant and recent memory pages, within a small token budget. Pass what they asked about ' +
    'as focus.',
  hints: READS,
  operation: contextBrief,
  present: ({ profile, partitions = [], memory, ...facts }) => ({
    facts: profile === null ? { profile, ...facts } : facts,
    stored: [
      ...(profile ? [profileItem(facts.profile_type, profile)] : []),
      ...partitions.map(partitionItem),
      ...memory.map((page) =>
        pageItem(page, `${page.title}\n\n${page.excerpt}`, { reason: page.reason }),
      ),
    ],
  }),
});
