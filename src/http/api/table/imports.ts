import { importUpload } from '../../../portability/import/import-upload.ts';
import { route } from '../route.ts';

export const IMPORT_ROUTES = [
  route('POST /imports', importUpload, 'Import a file', { isUpload: true }),
];
