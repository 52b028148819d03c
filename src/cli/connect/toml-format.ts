import { parse, stringify, TomlError } from 'smol-toml';
import {
  type ConfigFormat,
  ConfigProblem,
  isTable,
  lineEndOf,
  type Table,
} from './config-format.ts';

/** No library edits TOML and keeps its comments, so our tables are cut out and appended as lines. */
export function tomlFormat(key: string): ConfigFormat {
  function remove(text: string, name: string): string {
    const kept: string[] = [];
    let passed = '';
    let isOurs = false;
    for (const line of text.split(/(?<=\n)/)) {
      // Inside a long string or an array, a line may look like a header: then what precedes it
      // does not parse.
      const header = /^\s*\[/.test(line) ? tryParse(line) : undefined;
      const servers = header?.[key];
      const opensOurs = isTable(servers) && name in servers;
      if (header && (opensOurs || isOurs) && tryParse(passed)) {
        isOurs = opensOurs;
        if (isOurs && kept.at(-1)?.trim() === '') {
          kept.pop();
        }
      }
      if (!isOurs || /^\s*(#|$)/.test(line)) {
        kept.push(line);
      }
      passed += line;
    }
    return kept.join('');
  }

  return {
    key,
    parse: parseToml,
    remove,
    put(text, name, entry) {
      const lineEnd = lineEndOf(text);
      const rest = remove(text, name);
      const gap = rest === '' ? '' : lineEnd.repeat(rest.endsWith('\n') ? 1 : 2);
      const tables = `${stringify({ [key]: { [name]: entry } }).trim()}\n`;
      return rest + gap + tables.replaceAll('\n', lineEnd);
    },
  };
}

function parseToml(text: string): Table {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (error instanceof TomlError) {
      // The rest of the message is an excerpt of the file.
      const cause = /: (.*)/.exec(error.message)?.[1];
      throw new ConfigProblem(`is not valid TOML (line ${error.line}: ${cause})`);
    }
    throw error;
  }
}

function tryParse(text: string): Table | undefined {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}
