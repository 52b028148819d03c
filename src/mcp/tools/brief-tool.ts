import { contextBrief } from '../../memory/brief.ts';
import { isDescribed, pageItem, partitionItem, profileItem } from '../../pcp/framing.ts';
import { defineTool, READS } from '../tool.ts';

export const contextBriefTool = defineTool({
  title: 'Get context brief',
  description:
    'Call this once at the start of every conversation, before your first answer. It tells you ' +
    'who the user is and how they like to be helped, with the start of their pinned, ' +
    'relevant and recent memory pages, within a small token budget. Pass what they asked about ' +
    'as focus.',
  hints: READS,
  isAlwaysLoaded: true,
  operation: contextBrief,
  present({ profile, partitions, memory, ...facts }) {
    const described = partitions?.some(isDescribed) ? partitions : undefined;
    return {
      facts: { ...(!profile && { profile }), ...(!described && { partitions }), ...facts },
      stored: [
        ...(profile ? [profileItem(facts.profile_type, profile)] : []),
        ...(described ?? []).map(partitionItem),
        ...memory.map((page) =>
          pageItem(page, `${page.title}\n\n${page.excerpt}`, { reason: page.reason }),
        ),
      ],
    };
  },
});
