import type { Tool } from '../tool.ts';

/** In the order in which a conversation needs them. */
export const PCP_TOOLSET: readonly Tool[] = [];
