import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { exported } from '../restore/archives.js';
import { connectOverStdio, spawnServe } from '../support/command.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { connectOverHttp } from '../support/mcp-client.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';

const KILLS = Number(process.env.HOLDALL_TEST_KILLS ?? 5);
const WRITERS_PER_PROCESS = 3;
const TIME_LIMIT = 120_000 + KILLS * 10_000;

onEachDatabase('saved means saved', (database) => {
  async function threeDoors() {
    const holdall = await startHoldall({ database });
    const { place } = holdall;
    const token = await holdall.newToken();
    async function overHttp() {
      const { url, pid } = await spawnServe(place);
      return { ...(await connectOverHttp(url, token)), pid };
    }
    const overStdio = (client) => () => connectOverStdio(place, { client });
    return { holdall, doors: [overHttp, overStdio('one'), overStdio('two')] };
  }

  it('B1: keeps all that the server and two stdio processes save at once', async () => {
    const { holdall, doors } = await threeDoors();
    const clients = await Promise.all(doors.map((open) => open()));

    await Promise.all(
      clients.flatMap(({ call }, door) =>
        Array.from({ length: 20 }, (_, n) =>
          call('memory_write', { path: `n/${door}-${n}`, body: 'Note' }),
        ),
      ),
    );

    for (const { call } of [...clients, await holdall.connect()]) {
      expect((await call('memory_list', { limit: 100 })).pages).toHaveLength(60);
    }
  });

  it('B2: loses no acknowledged write when three processes are killed at random', {
    timeout: TIME_LIMIT,
  }, async () => {
    const { holdall, doors } = await threeDoors();
    const pauses = fc.sample(fc.noBias(fc.nat(250)), { seed: 7, numRuns: KILLS });
    const acknowledged = [];
    const lastBeforeAKill = [];
    let sent = 0;

    /** Ends only when the process dies. A refusal, such as a busy database, fails the test. */
    async function writeUntilKilled({ raw }, onAnswer) {
      for (;;) {
        const word = `word${++sent}x`;
        const shared = { path: `shared/${Math.floor(sent / 60)}`, mode: 'append' };
        const write = sent % 3 ? { path: `notes/${word}` } : shared;
        const result = await raw('memory_write', { ...write, body: word }).catch(() => undefined);
        if (!result) {
          return;
        }
        expect(result.isError, result.content[0].text).toBeFalsy();
        acknowledged.push({ word, path: write.path });
        onAnswer(acknowledged.at(-1));
      }
    }

    async function killAgainAndAgain(open) {
      while (pauses.length > 0) {
        const pause = pauses.pop();
        const client = await open();
        let killing;
        let last;
        const killSoon = (write) => {
          last = write;
          killing ??= sleep(pause).then(() => process.kill(client.pid, 'SIGKILL'));
        };
        const writer = () => writeUntilKilled(client, killSoon);
        await Promise.all(Array.from({ length: WRITERS_PER_PROCESS }, writer));
        expect(await killing).toBe(true);
        lastBeforeAKill.push(last);
      }
    }

    await Promise.all(doors.map(killAgainAndAgain));

    const restarted = await startHoldall({ place: holdall.place });
    const files = await exported(restarted);
    expect(sent).toBeGreaterThan(acknowledged.length);
    for (const { word, path } of acknowledged) {
      expect(String(files[`memory/${path}.md`])).toContain(word);
    }

    const { call } = await restarted.connect(EVERY_SCOPE);
    expect(lastBeforeAKill).toHaveLength(KILLS);
    for (const { word, path } of lastBeforeAKill) {
      const { results } = await call('memory_search', { query: word });
      expect(results, word).toMatchObject([
        { path, passages: [{ text: expect.stringContaining(word) }] },
      ]);
    }

    // A write that was cut off is whole or absent: each stored state has its audit entry.
    const [{ states, entries }] = await queryDirectly(
      holdall.place,
      `SELECT (SELECT count(*) FROM pages) + (SELECT count(*) FROM page_versions) AS states,
              (SELECT count(*) FROM audit_entries WHERE entry LIKE '%"memory_write"%') AS entries`,
    );
    expect(entries).toBe(states);
    if (process.env.HOLDALL_TEST_KILLS) {
      console.log(
        `${database}: ${KILLS} kills, ${acknowledged.length} acknowledged, ${states} stored`,
      );
    }
  });
});
