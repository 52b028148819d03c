import { importUpload } from '../../../portability/import/import-upload.ts';
import { restoreUpload } from '../../../portability/restore/restore-upload.ts';
import { route } from '../route.ts';

export const IMPORT_ROUTES = [
  route('POST /imports', importUpload, 'Import a file', { isUpload: true }),
  route('POST /restore', restoreUpload, 'Restore an archive into an empty context', {
    isUpload: true,
  }),
];
