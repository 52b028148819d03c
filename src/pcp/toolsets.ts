import { z } from 'zod';

/** Each grant is offered one set of tools: clients choke on long lists, and some names clash. */
export const TOOLSET_NAMES = ['pcp', 'chatgpt', 'plurality', 'genesys'] as const;

export type ToolsetName = (typeof TOOLSET_NAMES)[number];

export const DEFAULT_TOOLSET: ToolsetName = 'pcp';

export const toolsetSchema = z.enum(TOOLSET_NAMES);
