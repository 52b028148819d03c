import { consolidate } from '../../../consolidation/consolidate.ts';
import {
  setConsolidation,
  showConsolidation,
  stopConsolidation,
} from '../../../consolidation/settings.ts';
import { route } from '../route.ts';

export const CONSOLIDATION_ROUTES = [
  route('GET /consolidation', showConsolidation, 'Show the chat endpoint, without its key'),
  route('PUT /consolidation', setConsolidation, 'Set the chat endpoint'),
  route('DELETE /consolidation', stopConsolidation, 'Turn consolidation off'),
  route('POST /consolidation/run', consolidate, 'Send one batch of pages, and store proposals'),
] as const;
