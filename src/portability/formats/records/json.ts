import { JSONParser } from '@streamparser/json';
import { isJsonObject, type JsonObject } from '../../../pcp/json.ts';
import type { Incoming, Passed } from '../../import/format.ts';
import { invalid, Unreadable } from '../../import/unreadable.ts';
import type { SourceFile } from '../../source/source.ts';
import { shapeOf } from './shape.ts';
import { checkRecordSize, cutAfter, headText, utf8Of } from './utf8.ts';

export interface Found {
  /** Its place, for the report. */
  source: string;
  record: JsonObject;
  /** The top-level member that it lies in, if any. */
  member?: string;
}

/** A fault is one of the items, so whatever went before it counts. */
export type Records = AsyncIterable<Found | Passed>;

/** The items of a top-level list, or of the lists with these names, or else the one object. */
export async function* recordsIn(file: SourceFile, ...lists: string[]): Records {
  const shape = await shapeOf(file);
  if (await isList(file)) {
    yield* recordsAt(file, ['$.*']);
  } else {
    const isWrapped = lists.some((list) => shape.has(list));
    yield* recordsAt(file, isWrapped ? lists.map((list) => `$.${list}.*`) : ['$']);
  }
}

async function isList(file: SourceFile): Promise<boolean> {
  return /^\s*\[/.test(await headText(file, 1024));
}

/** Streams what lies at these JSONPaths, and keeps nothing else in memory. */
export async function* recordsAt(file: SourceFile, paths: string[]): Records {
  const parser = new JSONParser({ paths, keepStack: false, separator: '' });
  const ready: (Found | Passed)[] = [];
  let count = 0;
  let bytes = 0;
  parser.onValue = ({ value, stack }) => {
    count += 1;
    bytes = 0;
    ready.push(found(`${file.name}, record ${count}`, value, stack[1]?.key));
  };
  // The parser's own messages quote the content.
  const orSay = (problem: string, step: () => void): void => {
    try {
      step();
    } catch {
      const place = count === 0 ? 'before its first record ends' : `after record ${count}`;
      throw new Unreadable(`${problem} ${place}. Export or download it again`);
    }
  };

  try {
    for await (const piece of utf8Of(file)) {
      bytes += piece.length;
      checkRecordSize(bytes);
      orSay('is not valid JSON', () => parser.write(piece));
      yield* ready.splice(0);
    }
    orSay('is cut short', () => parser.end());
  } catch (cause) {
    yield* [...ready, invalid(file.name, cause)];
  }
}

/** JSON Lines, where a broken line costs only itself, or the same records saved as a list. */
export async function* linesIn(file: SourceFile): Records {
  if (await isList(file)) {
    return yield* recordsIn(file);
  }
  let number = 0;
  try {
    for await (const piece of cutAfter(utf8Of(file), (byte) => byte === 0x0a)) {
      const lines = piece.toString().replace(/\r?\n$/, '');
      for (const line of lines.split(/\r*\n|\r/)) {
        number += 1;
        if (line.trim() !== '') {
          yield parsed(`${file.name}, line ${number}`, line.trim());
        }
      }
    }
  } catch (cause) {
    yield invalid(file.name, cause);
  }
}

function parsed(source: string, line: string): Found | Passed {
  try {
    return found(source, JSON.parse(line));
  } catch {
    return invalid(source, new Unreadable('is not valid JSON'));
  }
}

function found(source: string, record: unknown, member?: unknown): Found | Passed {
  return isJsonObject(record)
    ? { source, record, member: typeof member === 'string' ? member : undefined }
    : invalid(source, new Unreadable('is not a JSON object'));
}

/** Turns records into pages. One that fails is reported, and the rest go on. */
export async function* eachRecord(
  records: Records | Iterable<Found>,
  convert: (found: Found) => Iterable<Incoming>,
): AsyncGenerator<Incoming> {
  for await (const item of records) {
    try {
      yield* 'outcome' in item ? [item] : convert(item);
    } catch (cause) {
      yield invalid(item.source, cause);
    }
  }
}

/** For a first pass, which leaves the reporting of faults to the second. */
export async function* soundOnly(records: Records): AsyncGenerator<Found> {
  for await (const item of records) {
    if (!('outcome' in item)) {
      yield item;
    }
  }
}
