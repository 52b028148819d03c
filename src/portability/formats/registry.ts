import type { Format } from '../import/format.ts';

/** In the order in which they claim files, so a tool's own format goes before any general one. */
export const FORMATS: readonly Format[] = [];
