import type { Sql } from '../database/database.ts';

type Name =
  | 'format'
  | 'moved_to'
  | 'master_key_fingerprint'
  | 'first_context'
  | 'server_port'
  | `log_pruned ${string}`;

/** Facts about the host on which every process must agree. */
export class HostValues {
  constructor(private readonly sql: Sql) {}

  async get(name: Name): Promise<string | undefined> {
    const row = await this.sql
      .selectFrom('host_values')
      .select('value')
      .where('name', '=', name)
      .executeTakeFirst();
    return row?.value;
  }

  async change(name: Name, value: string): Promise<void> {
    await this.sql.updateTable('host_values').set({ value }).where('name', '=', name).execute();
  }

  async remove(name: Name): Promise<void> {
    await this.sql.deleteFrom('host_values').where('name', '=', name).execute();
  }

  /** Sets the value unless another process did so first. Returns the value that stands. */
  async settle(name: Name, value: string): Promise<string> {
    await this.sql
      .insertInto('host_values')
      .values({ name, value })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return (await this.get(name)) ?? value;
  }
}
