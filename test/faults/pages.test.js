import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { AuditedCall } from '../../src/access/audited-call.ts';
import { SqliteConnection } from '../../src/store/database/sqlite-connection.ts';
import { EVERY_SCOPE } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { newScene, startQuietly, sweeper, WORD } from './scene.js';
import { sweep } from './sweep.js';

const WRITE = { entry: 'memory_write' };
const REVIEW = { entry: 'review_resolve' };

async function appending(holdall, custody) {
  const { write, ready } = await newScene(holdall, custody);
  await write('jam', `Boil the ${WORD}.`);
  return ready(() => write('jam', 'Add sugar.', { mode: 'append' }));
}

async function reviewing(holdall) {
  const { write, assistant, ready } = await newScene(holdall);
  await write('jam', `Boil the ${WORD}.`);
  const noisy = await assistant({ needs_review: true });
  const reviewer = await assistant({ scopes: [...EVERY_SCOPE, 'memory:review'] });
  const { path, revision } = await noisy('memory_write', { path: 'jam', body: `Bake ${WORD}.` });
  return ready(() => reviewer('review_resolve', { path, revision, verb: 'approve' }));
}

onEachDatabase('a failing statement', (database) => {
  const test = sweeper(database);

  test('in a new page', WRITE, async (holdall) => {
    const { write, ready } = await newScene(holdall);
    await write('jam', `Boil the ${WORD}.`);
    return ready(() => write('jelly', `Boil the ${WORD}.`));
  });

  test('in an edit', WRITE, appending);

  test('in an edit under user custody', WRITE, (holdall) => appending(holdall, 'user'));

  test('in a review', REVIEW, reviewing);
});

describe('the sweep itself', () => {
  async function sweepWith(spy, statement) {
    onTestFinished(() => spy.mockRestore());
    const holdall = await startQuietly('sqlite');
    const trialsOf = (statements) => [
      { nth: statements.findIndex((text) => statement.test(text)) + 1, fault: 'once' },
    ];
    return sweep('broken', REVIEW, () => reviewing(holdall), trialsOf);
  }

  it('notices a failed change that is not rolled back', async () => {
    const { run } = SqliteConnection.prototype;
    const spy = vi.spyOn(SqliteConnection.prototype, 'run').mockImplementation(function (text) {
      return run.call(this, text.startsWith('ROLLBACK TO') ? 'SELECT 1' : text);
    });
    await expect(sweepWith(spy, /^insert into "proposals"/)).rejects.toThrow(/whole or absent/);
  });

  it('notices an audit entry that is committed after its change', async () => {
    const spy = vi
      .spyOn(AuditedCall.prototype, 'commit')
      .mockImplementation(AuditedCall.prototype.step);
    await expect(sweepWith(spy, /^insert into "audit/)).rejects.toThrow(/refused means absent/);
  });

  it('notices a trial that never meets its fault', async () => {
    const holdall = await startQuietly('sqlite');
    const pastTheEnd = (statements) => [{ nth: statements.length + 1, fault: 'once' }];
    const sweeping = sweep('missed', REVIEW, () => reviewing(holdall), pastTheEnd);
    await expect(sweeping).rejects.toThrow(/the fault was reached/);
  });
});
