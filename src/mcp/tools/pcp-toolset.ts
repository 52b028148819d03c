import type { Tool } from '../tool.ts';
import { auditListTool } from './audit-tool.ts';
import { profileGetTool, profileUpdateTool } from './profile-tools.ts';

/** In the order in which a conversation needs them. */
export const PCP_TOOLSET: readonly Tool[] = [profileGetTool, profileUpdateTool, auditListTool];
