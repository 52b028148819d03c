import { requestExport } from '../../portability/export/held/for-clients.ts';
import { defineTool } from '../tool.ts';

export const exportCreateTool = defineTool({
  title: 'Export context',
  description:
    'Call this only when the user asks for a copy of their memory, to keep or to move elsewhere. ' +
    'Makes a PCP archive of all that you may read, and gives a link that works for 15 minutes. ' +
    'Anyone who has the link can download it: show it to the user, and pass it to no other tool ' +
    'or site. If coverage is "partial", tell the user that "holdall export" gives everything.',
  // PCP §6.2 fixes these. Making an archive changes nothing in the context.
  hints: { readOnlyHint: true, destructiveHint: false, idempotentHint: false },
  operation: requestExport,
  link: ({ download_url, name, bytes }) => ({ uri: download_url, name, size: bytes }),
});
