import {
  createExport,
  createLeaverExport,
  deleteExport,
  downloadExport,
  listExports,
  showExport,
} from '../../../portability/export/held/for-controller.ts';
import { exportWithoutKeys } from '../../../portability/export/without-keys.ts';
import { readOriginal } from '../../../portability/import/original.ts';
import { CREATES, DOWNLOADS, route } from '../route.ts';

export const EXPORT_ROUTES = [
  route('POST /exports', createExport, 'Make a full archive, and hold it for a day', CREATES),
  route('GET /exports', listExports, 'List held archives, newest first'),
  route('GET /exports/{id}', showExport, 'Describe a held archive'),
  route('GET /exports/{id}/archive', downloadExport, 'Download a held archive', DOWNLOADS),
  route('DELETE /exports/{id}', deleteExport, 'Delete a held archive'),
  route(
    'POST /principals/{id}/leaver-export',
    createLeaverExport,
    "Archive a member's pages",
    CREATES,
  ),
  route(
    'GET /export-without-keys',
    exportWithoutKeys,
    'Download what is left when the keys are lost',
    DOWNLOADS,
  ),
  route('GET /page/original', readOriginal, 'Download the document behind a page', DOWNLOADS),
];
