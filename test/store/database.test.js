import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sql as raw } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { readFormat } from '../../src/store/database/format.ts';
import { migrate } from '../../src/store/database/migrate.ts';
import { openPostgres } from '../../src/store/database/postgres.ts';
import { openSqlite } from '../../src/store/database/sqlite.ts';
import { ddl } from '../../src/store/migrations/ddl.ts';
import { postgresUrl } from '../support/parts.js';
import { emptyPlace, onEachDatabase } from '../support/places.js';

const createNotes = ddl(`CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('first')`);
const rewriteNotes = ddl(`UPDATE notes SET text = text || ' rewritten'`);

async function open(place) {
  const database = place.HOLDALL_DATABASE_URL
    ? await openPostgres(place.HOLDALL_DATABASE_URL)
    : await openSqlite(join(place.HOLDALL_DATA, 'holdall.db'));
  onTestFinished(() => database.close());
  return database;
}

async function notesIn(database, table = 'notes') {
  const rows = await database.sql.selectFrom(table).selectAll().execute();
  return rows.map((row) => row.text).sort();
}

async function notesInBackup(database, backup) {
  if (database.dialect === 'postgres') {
    const schema = backup.split(' ').at(-1);
    onTestFinished(() => raw`DROP SCHEMA ${raw.id(schema)} CASCADE`.execute(database.sql));
    return notesIn(database, `${schema}.notes`);
  }
  const copy = await openSqlite(backup);
  onTestFinished(() => copy.close());
  return notesIn(copy);
}

const addNote = (text) => (sql) => sql.insertInto('notes').values({ text }).execute();

onEachDatabase('the database', (dialect) => {
  async function atFirstFormat() {
    const place = await emptyPlace(dialect);
    const database = await open(place);
    expect(await migrate(database, [createNotes], 1)).toBeUndefined();
    expect(existsSync(join(place.HOLDALL_DATA, 'backups'))).toBe(false);
    return { place, database };
  }

  it('B4: backs up before it migrates, once, however many processes start together', async () => {
    const { place, database } = await atFirstFormat();
    const starters = await Promise.all([open(place), open(place), open(place)]);

    const results = await Promise.all(
      starters.map((starter) => migrate(starter, [createNotes, rewriteNotes], Date.now())),
    );

    const backups = results.filter(Boolean);
    expect(backups).toHaveLength(1);
    expect(await notesInBackup(database, backups[0])).toEqual(['first']);
    expect(await notesIn(database)).toEqual(['first rewritten']);
  });

  it('leaves everything as it was when a migration fails half way', async () => {
    const { database } = await atFirstFormat();
    const broken = ddl('DROP TABLE notes; SELECT * FROM no_such_table');

    await expect(migrate(database, [createNotes, rewriteNotes, broken], 2)).rejects.toThrow();

    expect(await notesIn(database)).toEqual(['first']);
    expect(await readFormat(database.sql)).toBe(1);
  });

  it('B4: refuses to write or to start once a newer version has upgraded it', async () => {
    const { place, database: old } = await atFirstFormat();
    const backup = await migrate(await open(place), [createNotes, rewriteNotes], Date.now());
    await notesInBackup(old, backup);

    await expect(old.write(1, addNote('late'))).rejects.toThrow(/newer Holdall/);
    await expect(migrate(old, [createNotes], 3)).rejects.toThrow(/Upgrade Holdall/);
    expect(await notesIn(old)).toEqual(['first rewritten']);
  });

  it('undoes a failed write without harming those committed beside it', async () => {
    const { database } = await atFirstFormat();
    const failing = async (sql) => {
      await addNote('half done')(sql);
      throw new Error('no');
    };

    const outcomes = await Promise.allSettled(
      [addNote('a'), failing, addNote('b')].map((work) => database.write(1, work)),
    );

    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(await notesIn(database)).toEqual(['a', 'b', 'first']);
  });

  it('shows readers nothing of a write in progress, and lets a second writer wait', async () => {
    const { place, database } = await atFirstFormat();
    const other = await open(place);
    let waiting;

    await database.exclusively(async (sql) => {
      await addNote('pending')(sql);
      waiting = other.write(1, addNote('second'));
      // A writer that blocked the thread while it waited would never let this timer fire.
      await new Promise((resolve) => setTimeout(resolve, 50));
      expect(await notesIn(database)).toEqual(['first']);
    });

    await waiting;
    expect(await notesIn(database)).toEqual(['first', 'pending', 'second']);
  });
});

it.skipIf(!postgresUrl)('acknowledges no write that PostgreSQL has rolled back', async () => {
  const database = await open(await emptyPlace('postgres'));
  await migrate(database, [createNotes], 1);
  const heedless = async (sql) => {
    await addNote('lost')(sql);
    await raw`SELECT 1 / 0`.execute(sql).catch(() => {});
  };

  await expect(database.write(1, heedless)).rejects.toThrow('aborted');

  expect(await notesIn(database)).toEqual(['first']);
});

it('commits nothing of a write that carries on after SQLite has ended its transaction', async () => {
  const database = await open(await emptyPlace());
  await migrate(database, [createNotes], 1);
  const heedless = async (sql) => {
    await raw`INSERT OR ROLLBACK INTO host_values VALUES ('format', '')`
      .execute(sql)
      .catch(() => {});
    await addNote('alone')(sql);
  };

  await expect(database.write(1, heedless)).rejects.toThrow();

  expect(await notesIn(database)).toEqual(['first']);
});
