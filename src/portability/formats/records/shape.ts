import { JSONParser } from '@streamparser/json';
import type { SourceFile } from '../../source/source.ts';
import { headText } from './utf8.ts';

const HEAD_BYTES = 64 * 1024;
const MAX_DEPTH = 4;
const MAY_BE_JSON = /(\.(jsonl?|ndjson|txt)|(^|\/)[^./]+)$/i;

/**
 * The members that a JSON or JSON Lines file starts with, each with those that it lies in.
 * Lists leave no trace, so `{"results": [{"id": 1}]}` gives `results` and `results.id`.
 */
export type Shape = ReadonlySet<string>;

// Each format in turn asks about the same files.
const known = new WeakMap<SourceFile, Shape>();

export async function shapeOf(file: SourceFile): Promise<Shape> {
  let shape = known.get(file);
  if (!shape) {
    const head = MAY_BE_JSON.test(file.name) ? await headText(file, HEAD_BYTES) : '';
    // Line by line, so that a broken first line does not hide the rest.
    shape = new Set(/^\s*[[{]/.test(head) ? head.split(/[\r\n](?=\{)/).flatMap(membersOf) : []);
    known.set(file, shape);
  }
  return shape;
}

function membersOf(json: string): string[] {
  const members: string[] = [];
  const parser = new JSONParser({ emitPartialValues: true });
  parser.onValue = ({ key, stack }) => {
    if (typeof key === 'string' && stack.length <= MAX_DEPTH) {
      const outer = stack.map((level) => level.key).filter((name) => typeof name === 'string');
      members.push([...outer, key].join('.'));
    }
  };
  try {
    parser.write(json);
  } catch {
    // Whoever reads the file reports the fault.
  }
  return members;
}

export async function filesShaped(
  files: readonly SourceFile[],
  fits: (shape: Shape) => boolean,
): Promise<SourceFile[]> {
  const fitting: SourceFile[] = [];
  for (const file of files) {
    if (fits(await shapeOf(file))) {
      fitting.push(file);
    }
  }
  return fitting;
}

export function hasAny(shape: Shape, ...members: string[]): boolean {
  return members.some((member) => shape.has(member));
}

export function hasAll(shape: Shape, ...members: string[]): boolean {
  return members.every((member) => shape.has(member));
}
