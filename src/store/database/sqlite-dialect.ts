import {
  type DatabaseConnection,
  type Driver,
  Kysely,
  type LimitNode,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import type { Sql } from './database.ts';
import { type SqliteConnection, whenFree } from './sqlite-connection.ts';

async function nothing(): Promise<void> {}

function unused(): never {
  throw new Error('Transactions begin in Database.write, and long reads go in batches');
}

class QueryCompiler extends SqliteQueryCompiler {
  /** SQLite plans a statement anew at every run if its limit is a bare parameter. */
  protected override visitLimit({ limit }: LimitNode): void {
    this.append('limit +');
    this.visitNode(limit);
  }
}

/** Kysely on whichever connection `choose` gives at the very moment that a statement runs. */
export function queriesOn(choose: () => SqliteConnection): Sql {
  const connection: DatabaseConnection = {
    executeQuery: ({ sql, parameters }) => whenFree(() => choose().runNow(sql, parameters)),
    streamQuery: unused,
  };
  const driver: Driver = {
    init: nothing,
    destroy: nothing,
    acquireConnection: async () => connection,
    releaseConnection: nothing,
    beginTransaction: unused,
    commitTransaction: unused,
    rollbackTransaction: unused,
  };
  return new Kysely({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createIntrospector: (db) => new SqliteIntrospector(db),
      createQueryCompiler: () => new QueryCompiler(),
    },
  });
}
