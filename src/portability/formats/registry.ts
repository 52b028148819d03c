import type { Format } from '../import/format.ts';
import { DOCUMENTS } from './documents/documents.ts';
import { basicMemory, markdown } from './markdown/notes.ts';

/** In the order in which they claim files, so a tool's own format goes before any general one. */
export const FORMATS: readonly Format[] = [basicMemory, markdown, ...DOCUMENTS];
