import { listAudit } from '../../people/audit.ts';
import { defineTool, READS } from '../tool.ts';

export const auditListTool = defineTool({
  title: 'List access log',
  description:
    'Call when the person asks which assistants have read or changed their context, and when. ' +
    'Gives entries newest first: the client, the action, the categories of data that it touched ' +
    'and the outcome. The log holds no content, titles or queries.',
  hints: READS,
  operation: listAudit,
});
