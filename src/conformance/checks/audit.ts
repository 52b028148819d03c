import { createHash } from 'node:crypto';
import { strictAuditEntrySchema } from '../../pcp/audit-entry.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { toUtc } from '../../pcp/time.ts';
import type { Caller } from '../client/caller.ts';
import { eventually } from '../client/patience.ts';
import { nonsense } from '../client/scratch.ts';
import { check, type Run } from '../run.ts';
import { needed } from '../stops.ts';

const MAX_LOG_PAGES = 50;

async function readLog(caller: Caller, since: number): Promise<JsonObject[]> {
  const entries: JsonObject[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages === 0 || cursor; pages++) {
    needed(pages < MAX_LOG_PAGES, 'the access log is too busy to follow');
    const page = await caller.get('audit_list', { since: toUtc(since), limit: 100, cursor });
    entries.push(...page.entries);
    cursor = page.next_cursor;
  }
  return entries;
}

/** Does something, and gives the log entries that appear, waiting a little for those `awaited`. */
export async function entriesFor(
  run: Run,
  act: () => Promise<unknown>,
  awaited: (entries: JsonObject[]) => boolean,
  reader = run.main,
): Promise<JsonObject[]> {
  const since = run.http.now();
  const earlier = new Set((await readLog(reader, since)).map(({ id }) => id));
  await act();
  let entries: JsonObject[] = [];
  await eventually(async () => {
    entries = (await readLog(reader, since)).filter(({ id }) => !earlier.has(id));
    return awaited(entries);
  });
  return entries;
}

export function has(action: string, outcome?: string): (entries: JsonObject[]) => boolean {
  return (entries) =>
    entries.some((entry) => entry.action === action && (!outcome || entry.outcome === outcome));
}

/** The text itself, and the beginnings of its usual digests, which may have been cut short. */
function tracesOf(text: string): string[] {
  const digests = ['md5', 'sha1', 'sha256', 'sha512'].flatMap((algorithm) =>
    (['hex', 'base64', 'base64url'] as const).map((encoding) =>
      createHash(algorithm).update(text).digest(encoding).slice(0, 12),
    ),
  );
  return [text.trim(), ...digests];
}

function expectNoTrace(run: Run, entries: JsonObject[], texts: Record<string, string>): void {
  const log = JSON.stringify(entries);
  for (const [what, text] of Object.entries(texts)) {
    const isClean = !tracesOf(text).some((trace) => log.includes(trace));
    run.expect('AUD-04', `the log has no ${what}, plain or hashed`, isClean);
  }
}

export const AUDIT_CHECKS = [
  check(['AUD-02', 'AUD-03'], async (run) => {
    const list = await run.main.call('audit_list', { limit: 100 });
    needed(!list.missingScopes && list.code !== 'forbidden', 'needs audit:read in --token');
    run.expect('AUD-02', 'audit_list answers', list.succeeded, list.summary);
    for (const entry of list.value?.entries ?? []) {
      run.expectShape('AUD-03', 'entries are valid', strictAuditEntrySchema, entry);
    }
  }),

  check(['AUD-04', 'AUD-05', 'KEY-07'], async (run) => {
    const { main } = run;
    const [query, path] = [nonsense(), nonsense()];
    const [hasSearch, hasFailure] = [has('memory_search', 'ok'), has('memory_read', 'not_found')];
    const act = async () => {
      await main.get('memory_search', { query });
      await main.call('memory_read', { path });
    };
    const entries = await entriesFor(run, act, (all) => hasSearch(all) && hasFailure(all));
    run.expect('AUD-05', 'a search is logged', hasSearch(entries));
    run.expect('AUD-05', 'a failed read is logged with its code', hasFailure(entries));
    if (run.target.context.encryption.key_custody === 'user') {
      run.expect('KEY-07', 'a request that decrypts is logged', hasSearch(entries));
    }
    needed(hasSearch(entries), 'the log has no entry to look into');
    expectNoTrace(run, entries, { query, path });
  }),

  check(['AUD-04', 'AUD-05'], async (run) => {
    const { scratch, main } = run;
    const draft = scratch.draft();
    const { path, body, secret, frontmatter } = draft;
    const isComplete = (all: JsonObject[]) => has('memory_write')(all) && has('memory_read')(all);
    const act = async () => main.get('memory_read', { path: (await scratch.put(draft)).path });
    const entries = await entriesFor(run, act, isComplete);
    run.expect('AUD-05', 'a write and a read are logged', isComplete(entries));
    needed(isComplete(entries), 'the log has no entry to look into');
    expectNoTrace(run, entries, { path, body, title: String(frontmatter.title), word: secret });
  }),

  check(['KEY-05'], (run) => run.gap('KEY-05', "needs a person who can search the host's storage")),
];
