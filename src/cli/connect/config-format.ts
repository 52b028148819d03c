import { isDeepStrictEqual } from 'node:util';

export type Table = Record<string, unknown>;

/** Completes "The file …". It never quotes the file, which holds other servers' secrets. */
export class ConfigProblem extends Error {}

/** One syntax of config file. Edits are made in the text, so that all else stays as it was typed. */
export interface ConfigFormat {
  /** The top-level member that lists the servers. */
  key: string;
  parse(text: string): Table;
  put(text: string, name: string, entry: Table): string;
  remove(text: string, name: string): string;
}

export function isTable(value: unknown): value is Table {
  return Object.prototype.toString.call(value) === '[object Object]';
}

export function lineEndOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
}

export function entryIn(format: ConfigFormat, text: string, name: string): unknown {
  return split(format, text, name).entry;
}

/** Sets the entry, or without one removes it, and proves by parsing that nothing else changed. */
export function withEntry(format: ConfigFormat, text: string, name: string, entry?: Table): string {
  const before = split(format, text, name);
  const wanted = structuredClone({ ...before, entry });
  if (isDeepStrictEqual(before, wanted)) {
    return text;
  }
  const edited = entry ? format.put(text, name, entry) : format.remove(text, name);
  if (!parsesTo(wanted, () => split(format, edited, name))) {
    throw new ConfigProblem(`writes ${format.key} in a form that cannot be edited safely`);
  }
  return edited;
}

function split(format: ConfigFormat, text: string, name: string) {
  const { [format.key]: servers = {}, ...settings } = format.parse(text);
  if (!isTable(servers)) {
    throw new ConfigProblem(`has a ${format.key} that does not list servers by name`);
  }
  const { [name]: entry, ...otherServers } = servers;
  // Parsers make objects without a prototype. A clone compares by content alone.
  return structuredClone({ settings, otherServers, entry });
}

function parsesTo(wanted: object, parse: () => object): boolean {
  try {
    return isDeepStrictEqual(parse(), wanted);
  } catch (error) {
    if (error instanceof ConfigProblem) {
      return false;
    }
    throw error;
  }
}
