import type { Migration } from '../database/migrate.ts';
import { contexts } from './001-contexts.ts';
import { content } from './002-content.ts';
import { searchIndex } from './003-index.ts';
import { signIn } from './004-sign-in.ts';
import { teams } from './005-teams.ts';
import { providers } from './006-providers.ts';
import { portability } from './007-portability.ts';
import { keySlots } from './008-key-slots.ts';
import { consolidation } from './009-consolidation.ts';
import { connections } from './010-connections.ts';
import { nodes } from './011-nodes.ts';
import { importMarks } from './012-import-marks.ts';

/** In order. Once released, a migration is never edited: a change is a new one at the end. */
export const MIGRATIONS: readonly Migration[] = [
  contexts,
  content,
  searchIndex,
  signIn,
  teams,
  providers,
  portability,
  keySlots,
  consolidation,
  connections,
  nodes,
  importMarks,
];
