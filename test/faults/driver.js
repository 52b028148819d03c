// Makes SQL statements fail inside the two database drivers, where Holdall cannot tell.
import { createRequire } from 'node:module';
import pg from 'pg';

const require = createRequire(import.meta.url);
const Sqlite = require(
  Number.parseInt(process.versions.node, 10) >= 22 ? 'better-sqlite3' : 'better-sqlite3-12',
);
const probe = new Sqlite(':memory:');
const statementPrototype = Object.getPrototypeOf(probe.prepare('SELECT 1'));
probe.close();

const REFUSAL = `DO $$ BEGIN RAISE 'injected' USING ERRCODE = 'io_error'; END $$`;

/**
 * Runs `action` while the process's `nth` statement fails. Gives its `value` or its `error`, the
 * `statements` that were tried, and the one that was `hit`, if it got that far. The faults:
 * - `once`: the statement is refused.
 * - `lasting`: so is every later one, ROLLBACK too. On PostgreSQL their connections are cut.
 * - `abrupt`: SQLite ends the whole transaction, as it may on a full disk. PostgreSQL runs the
 *   statement, and the connection is cut before the answer is heard.
 */
export async function withFault({ nth, fault }, action) {
  const statements = [];
  function faultFor(text) {
    const count = statements.push(text);
    return count === nth || (fault === 'lasting' && count > nth) ? fault : undefined;
  }
  const outcome = await intercepting(faultFor, action).then(
    (value) => ({ value }),
    (error) => ({ error }),
  );
  return { ...outcome, statements, hit: statements[nth - 1] };
}

/** `faultFor` is given each statement's text, and on SQLite its connection. */
export async function intercepting(faultFor, action) {
  const { exec } = Sqlite.prototype;
  function beforeSqlite(text, connection) {
    const fault = faultFor(text, connection);
    if (fault === 'abrupt' && connection.inTransaction) {
      exec.call(connection, 'ROLLBACK');
    }
    if (fault) {
      throw new Sqlite.SqliteError('injected', 'SQLITE_IOERR');
    }
  }
  function aroundStatement(original, ...args) {
    beforeSqlite(this.source, this.database);
    return original(...args);
  }

  const restorers = [
    wrap(statementPrototype, 'run', aroundStatement),
    wrap(statementPrototype, 'all', aroundStatement),
    wrap(Sqlite.prototype, 'exec', function (original, text) {
      beforeSqlite(text, this);
      return original(text);
    }),
    wrap(pg.Client.prototype, 'query', function (original, query, values, callback) {
      const fault = faultFor(query.text ?? query);
      if (!fault) {
        return original(query, values, callback);
      }
      const failure = failOnPostgres(this, fault, original, query, values);
      return callback ? void failure.catch(callback) : failure;
    }),
  ];
  try {
    return await action();
  } finally {
    for (const restore of restorers) {
      restore();
    }
  }
}

/** The errors are the real ones, so that the server and the pool react as they really would. */
async function failOnPostgres(client, fault, send, query, values) {
  if (fault === 'once') {
    return send(REFUSAL);
  }
  if (fault === 'abrupt') {
    await send(query, values);
  }
  client.connection.stream.destroy();
  return send('SELECT 1');
}

function wrap(prototype, name, around) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    return around.call(this, original.bind(this), ...args);
  };
  return () => {
    prototype[name] = original;
  };
}
