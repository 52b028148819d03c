import { SetupError } from '../../pcp/errors.ts';
import type { Database, Sql } from './database.ts';
import { readFormat, refuseIfMoved } from './format.ts';

export type Migration = (sql: Sql, dialect: Database['dialect']) => Promise<void>;

/**
 * Brings the database to the format that `migrations` end in, all or nothing, after backing up
 * what it holds. Returns where the backup is, if one was needed.
 */
export async function migrate(
  database: Database,
  migrations: readonly Migration[],
  now: number,
): Promise<string | undefined> {
  // The lock would make every running node's writes wait whenever one more starts.
  if ((await readFormat(database.sql).catch(() => 0)) === migrations.length) {
    return undefined;
  }
  return database.exclusively(async (sql) => {
    await createHostValues(sql);
    await refuseIfMoved(sql);

    const format = await readFormat(sql);
    if (format > migrations.length) {
      throw new SetupError(
        `This database has format ${format}, but this Holdall knows only up to ` +
          `${migrations.length}. Upgrade Holdall.`,
      );
    }
    if (format === migrations.length) {
      return undefined;
    }

    const backup = format > 0 ? await database.backUp(sql, `format-${format}-${now}`) : undefined;
    for (const migration of migrations.slice(format)) {
      await migration(sql, database.dialect);
    }
    const value = String(migrations.length);
    await sql
      .insertInto('host_values')
      .values({ name: 'format', value })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
      .execute();
    return backup;
  });
}

/** No migration makes this table, since it holds their count. */
export async function createHostValues(sql: Sql): Promise<void> {
  await sql.schema
    .createTable('host_values')
    .ifNotExists()
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('value', 'text', (column) => column.notNull())
    .execute();
}
