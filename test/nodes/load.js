import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { connectOverHttp, postMcp, toolCall } from '../support/mcp-client.js';
import { queryDirectly } from '../support/stored-data.js';

const WRITERS = 6;

export const PATIENTLY = { timeout: 60_000, interval: 20 };

/** Gives `ok`, or else how the call failed. */
async function attempt(url, token, name, args) {
  try {
    const response = await postMcp(url, token, toolCall(name, args));
    const text = await response.text();
    if (response.status === 502) {
      return 'bad gateway';
    }
    const { result, error = result.structuredContent.error } = JSON.parse(text);
    return error ? `${response.status} ${error.message}` : 'ok';
  } catch (error) {
    return `no answer: ${error.cause?.code ?? error.message}`;
  }
}

/** Clients that write and search without a pause, and try a failed call again as it was. */
export function startLoad(url, token) {
  const acknowledged = [];
  const failures = new Map();
  let sent = 0;
  let isStopping = false;
  let isOver = false;
  let pause;
  onTestFinished(() => {
    isOver = true;
  });

  async function insist(name, args) {
    while (!isOver) {
      const outcome = await attempt(url, token, name, args);
      if (outcome === 'ok') {
        return;
      }
      failures.set(outcome, (failures.get(outcome) ?? 0) + 1);
      await sleep(50);
    }
  }

  async function work() {
    while (!isStopping && !isOver) {
      await pause;
      const word = `word${++sent}x`;
      await insist('memory_write', { path: `notes/${word}`, body: word });
      acknowledged.push(word);
      await insist('memory_search', { query: word });
    }
  }

  const writers = Array.from({ length: WRITERS }, work);
  return {
    failures,
    /** Resolves once so many more writes have been acknowledged. */
    progress(writes) {
      const goal = acknowledged.length + writes;
      return vi.waitUntil(() => acknowledged.length >= goal, PATIENTLY);
    },
    paused(work) {
      pause = work();
      return pause;
    },
    async stop() {
      isStopping = true;
      await Promise.all(writers);
      return acknowledged;
    },
  };
}

/** Every word is found, and is stored once, with its audit entry, however often it was sent. */
export async function expectAllKept(holdall, url, words) {
  const { call } = await connectOverHttp(url, await holdall.newToken());
  for (const word of words) {
    const { results } = await call('memory_search', { query: word });
    expect(results, word).toMatchObject([{ path: `notes/${word}` }]);
  }
  const [stored] = await queryDirectly(
    holdall.place,
    `SELECT (SELECT count(*) FROM pages) + (SELECT count(*) FROM page_versions) AS states,
            (SELECT count(*) FROM audit_entries WHERE entry LIKE '%"memory_write"%"ok"%') AS entries`,
  );
  expect(Number(stored.states)).toBe(words.length);
  expect(Number(stored.entries)).toBeGreaterThanOrEqual(words.length);
}
