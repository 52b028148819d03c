import type { ConnectionTables } from './tables/connections.ts';
import type { ContentTables } from './tables/content.ts';
import type { ContextTables } from './tables/contexts.ts';
import type { GrantTables } from './tables/grants.ts';
import type { PeopleTables } from './tables/people.ts';
import type { SearchTables } from './tables/search.ts';
import type { SignInTables } from './tables/sign-in.ts';

/** The rows that the migrations define. Columns named `sealed…` hold content; the rest do not. */
export interface Tables
  extends ContextTables,
    PeopleTables,
    SignInTables,
    GrantTables,
    ContentTables,
    SearchTables,
    ConnectionTables {}
