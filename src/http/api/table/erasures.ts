import {
  createContextErasure,
  createErasure,
  listErasures,
  verifyErasure,
} from '../../../portability/erasure/operations.ts';
import { route } from '../route.ts';

export const ERASURE_ROUTES = [
  route('GET /erasures', listErasures, 'List the receipts of erasures, newest first'),
  route('POST /erasures', createErasure, 'Erase a subject, pages or a former member for good'),
  route('POST /erasures/context', createContextErasure, 'Erase the whole context'),
  route('POST /erasures/{id}/verify', verifyErasure, 'Tell whether a receipt is for a subject'),
];
