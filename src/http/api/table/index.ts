import type { Route } from '../route.ts';
import { CLIENT_ROUTES } from './clients.ts';
import { CONNECTION_ROUTES } from './connections.ts';
import { CONSOLIDATION_ROUTES } from './consolidation.ts';
import { ERASURE_ROUTES } from './erasures.ts';
import { EXPORT_ROUTES } from './exports.ts';
import { GRAPH_ROUTES } from './graph.ts';
import { IMPORT_ROUTES } from './imports.ts';
import { INTEGRITY_ROUTES } from './integrity.ts';
import { KEY_ROUTES } from './keys.ts';
import { MEMORY_ROUTES } from './memory.ts';
import { PEOPLE_ROUTES } from './people.ts';
import { PREVIEW_ROUTES } from './previews.ts';
import { PROFILE_ROUTES } from './profile.ts';

/** Every route under a context. */
const TABLE = [
  ...PROFILE_ROUTES,
  ...MEMORY_ROUTES,
  ...GRAPH_ROUTES,
  ...CONSOLIDATION_ROUTES,
  ...IMPORT_ROUTES,
  ...PEOPLE_ROUTES,
  ...CLIENT_ROUTES,
  ...CONNECTION_ROUTES,
  ...PREVIEW_ROUTES,
  ...ERASURE_ROUTES,
  ...KEY_ROUTES,
  ...INTEGRITY_ROUTES,
  ...EXPORT_ROUTES,
] as const;

export const ROUTES: readonly Route[] = TABLE;

/** Any one route, with the types of its address and operation. */
export type TypedRoute = (typeof TABLE)[number];
