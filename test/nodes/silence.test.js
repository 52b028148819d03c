import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { sql as raw } from 'kysely';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openPostgres } from '../../src/store/database/postgres.ts';
import { startHoldall } from '../support/holdall.js';
import { postgresUrl } from '../support/parts.js';
import { emptyPlace } from '../support/places.js';
import { readinessOf, sharedSettings } from './nodes.js';

const PATIENCE_SECONDS = 2;

/** Passes bytes to PostgreSQL and back, until it swallows them without closing anything. */
async function proxyTo(databaseUrl) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port || 5432) };
  const sockets = [];
  const proxy = { isGone: false, connections: 0 };
  const server = createServer({ allowHalfOpen: true }, (near) => {
    proxy.connections++;
    sockets.push(near.on('error', () => {}));
    if (!proxy.isGone) {
      const far = connect(target).on('error', () => {});
      sockets.push(far);
      near.pipe(far).pipe(near);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) {
      socket.destroy();
    }
  });

  url.host = `127.0.0.1:${server.address().port}`;
  url.searchParams.set('connect_timeout', PATIENCE_SECONDS);
  function silenceOpenConnections() {
    for (const socket of sockets) {
      socket.unpipe().resume();
    }
  }
  return Object.assign(proxy, { url: url.href, silenceOpenConnections });
}

async function open(url) {
  const database = await openPostgres(url);
  onTestFinished(() => database.close());
  return database;
}

const emptyDatabase = async () => (await emptyPlace('postgres')).HOLDALL_DATABASE_URL;

/** Whatever limit is in force, at a hundredth of its length. */
function shorten(limit, sql) {
  return raw`SELECT set_config(name, (setting::int / 100)::text, true)
    FROM pg_settings WHERE name = ${limit}`.execute(sql);
}

describe.skipIf(!postgresUrl)('silence', () => {
  it("of the database's machine makes a node unready, until it is back", async () => {
    const place = await sharedSettings();
    const proxy = await proxyTo(place.HOLDALL_DATABASE_URL);
    const node = await startHoldall({ place, settings: { HOLDALL_DATABASE_URL: proxy.url } });
    const { call } = await node.connect();
    await call('memory_write', { path: 'tea', body: 'Before' });

    proxy.isGone = true;
    proxy.silenceOpenConnections();
    const meanwhile = Array.from({ length: 10 }, () => readinessOf(node));
    expect(new Set(await Promise.all(meanwhile))).toEqual(new Set(['503 database_unavailable']));

    proxy.isGone = false;
    expect((await call('memory_read', { path: 'tea' })).body).toBe('Before');
  });

  it('of one connection ends its query, although the database answers others', async () => {
    const proxy = await proxyTo(await emptyDatabase());
    const { sql } = await open(proxy.url);

    proxy.silenceOpenConnections();
    await expect(raw`SELECT 1`.execute(sql)).rejects.toMatchObject({
      cause: { message: 'PostgreSQL has gone silent' },
    });

    expect((await raw`SELECT 1 AS one`.execute(sql)).rows).toEqual([{ one: 1 }]);
  });

  it('is borne while a query works, or waits for a lock', async () => {
    const proxy = await proxyTo(await emptyDatabase());
    const { sql } = await open(proxy.url);
    const holdLock = raw`SELECT pg_advisory_xact_lock(hashtext(current_schema())),
      pg_sleep(CASE WHEN clock_timestamp() - now() < '1s' THEN ${2 * PATIENCE_SECONDS} ELSE 0 END)`;

    await Promise.all([holdLock.execute(sql), holdLock.execute(sql)]);

    // The third asked whether the two were alive.
    expect(proxy.connections).toBeGreaterThan(2);
  });

  it('of a node in mid-migration ends its transaction, and lets writers go on', async () => {
    const url = await emptyDatabase();
    const [frozen, other] = [await open(url), await open(url)];

    const migration = frozen.exclusively(async (sql) => {
      await raw`CREATE TABLE half_done (a TEXT)`.execute(sql);
      await shorten('idle_in_transaction_session_timeout', sql);
      await other.exclusively((own) => raw`CREATE TABLE half_done (a TEXT)`.execute(own));
    });

    await expect(migration).rejects.toThrow('cannot reach its database');
    expect((await raw`SELECT * FROM half_done`.execute(other.sql)).rows).toEqual([]);
  });

  it('of a node in mid-export ends its snapshot, and lets a migration go on', async () => {
    const url = await emptyDatabase();
    const [frozen, other] = [await open(url), await open(url)];
    await raw`CREATE TABLE notes (a TEXT)`.execute(other.sql);
    const { sql, close } = await frozen.snapshot();
    await raw`SELECT * FROM notes`.execute(sql);
    await shorten('idle_in_transaction_session_timeout', sql);

    await other.exclusively((own) => raw`ALTER TABLE notes ADD b TEXT`.execute(own));

    await expect(raw`SELECT * FROM notes`.execute(sql)).rejects.toThrow('cannot reach');
    await close();
  });
});
