import type { Tool } from '../tool.ts';
import { auditListTool } from './audit-tool.ts';
import { contextBriefTool } from './brief-tool.ts';
import { bucketCreateTool, partitionListTool } from './bucket-tools.ts';
import { saveConversationTool } from './conversation-tool.ts';
import { eraseRequestTool } from './erase-tool.ts';
import { exportCreateTool } from './export-tool.ts';
import {
  memoryReadTool,
  memoryWriteTool,
  pageDeleteTool,
  pageMoveTool,
  pageRestoreTool,
} from './page-tools.ts';
import { profileGetTool, profileUpdateTool } from './profile-tools.ts';
import { memoryProposeTool, reviewListTool, reviewResolveTool } from './review-tools.ts';
import { memoryListTool, memorySearchTool } from './search-tools.ts';

/** In the order in which a conversation needs them. */
export const PCP_TOOLSET: readonly Tool[] = [
  contextBriefTool,
  memorySearchTool,
  memoryReadTool,
  memoryListTool,
  memoryWriteTool,
  memoryProposeTool,
  reviewListTool,
  reviewResolveTool,
  saveConversationTool,
  pageMoveTool,
  pageDeleteTool,
  pageRestoreTool,
  partitionListTool,
  bucketCreateTool,
  profileGetTool,
  profileUpdateTool,
  auditListTool,
  exportCreateTool,
  eraseRequestTool,
];
