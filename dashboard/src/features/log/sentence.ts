import type { LogEntry } from '../../api/types.ts';
import { count } from '../../words/text.ts';
import { deedOf } from './deeds.ts';

export type NamedPage = { id: string; title: string };
export type Part = string | NamedPage;

const FAILURES: Partial<Record<LogEntry['outcome'], string>> = {
  forbidden: 'was not allowed',
  not_found: 'it was not found',
  conflict: 'it clashed with another change',
  rate_limited: 'was calling too often',
  locked: 'the memory was locked',
};

const MAX_NAMED = 3;

function pagesOf(
  { object_ids = [], counts }: LogEntry,
  titles: ReadonlyMap<string, string>,
): Part[] {
  const total = counts?.deleted || counts?.written || counts?.returned || object_ids.length || 1;
  const named = object_ids
    .flatMap((id) => {
      const title = titles.get(id);
      return title === undefined ? [] : [{ id, title }];
    })
    .slice(0, MAX_NAMED);
  if (named.length === 0) {
    return [total === 1 ? 'a page' : count(total, 'page')];
  }
  const rest = total - named.length;
  const all: Part[] = rest > 0 ? [...named, `${count(rest, 'other')}`] : named;
  return all.flatMap((part, index) =>
    index === 0 ? [part] : [index === all.length - 1 ? ' and ' : ', ', part],
  );
}

/** After the page that it saved, a write lists those that it superseded or found to be similar. */
function onlySaved(entry: LogEntry): LogEntry {
  return { ...entry, object_ids: entry.object_ids?.slice(0, entry.counts?.written) };
}

/** What follows the name of whoever did it. */
export function sentenceOf(entry: LogEntry, titles: ReadonlyMap<string, string>): Part[] {
  const [toDo, did, what] = deedOf(entry.action);
  const isOk = entry.outcome === 'ok';
  const [before = '', after] = what.split('#');
  const pages = pagesOf(toDo === 'save' ? onlySaved(entry) : entry, titles);
  const object = after === undefined ? [before] : [before, ...pages, after];
  if (!isOk) {
    return [`tried to ${toDo} `, ...object, `, but ${FAILURES[entry.outcome] ?? 'it failed'}`];
  }
  const returned = entry.counts?.returned;
  if (toDo === 'search' && returned !== undefined) {
    return [`${did} and found `, ...(returned === 0 ? ['nothing'] : pages)];
  }
  if (toDo === 'save' && entry.categories.includes('review')) {
    return ['suggested a change to ', ...object];
  }
  const verdict = entry.review_verb && (entry.review_verb === 'reject' ? 'rejected' : 'approved');
  return [`${verdict ?? did} `, ...object];
}

export function asText(parts: readonly Part[]): string {
  return parts.map((part) => (typeof part === 'string' ? part : `“${part.title}”`)).join('');
}
