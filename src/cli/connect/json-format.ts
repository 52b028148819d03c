import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type ConfigFormat, ConfigProblem, lineEndOf } from './config-format.ts';

/**
 * JSON, with comments and trailing commas. The library's own `modify` reformats the neighbouring
 * lines and drops comments beside what it removes, so only its positions are used.
 */
export function jsonFormat(key: string): ConfigFormat {
  return {
    key,
    parse(text) {
      const root = rootOf(text);
      return root ? getNodeValue(root) : {};
    },
    put(text, name, entry) {
      const root = rootOf(text);
      if (!root) {
        const gap = /(^|[\r\n])$/.test(text) ? '' : lineEndOf(text);
        return text + gap + render(text, { [key]: { [name]: entry } }, '') + lineEndOf(text);
      }
      const servers = member(root, key);
      if (!servers) {
        return insertFirst(text, root, key, { [name]: entry });
      }
      const old = member(servers, name);
      return old
        ? splice(text, old.offset, endOf(old), render(text, entry, indentAt(text, old.offset)))
        : insertFirst(text, servers, name, entry);
    },
    remove(text, name) {
      const property = member(member(rootOf(text), key), name)?.parent;
      return property ? removeProperty(text, property) : text;
    },
  };
}

/** Undefined for a file that holds only comments, or nothing. */
function rootOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split(/\r\n|\n|\r/).length;
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    throw new ConfigProblem(`is not valid JSON (line ${line}: ${cause.toLowerCase()})`);
  }
  if (root && root.type !== 'object') {
    throw new ConfigProblem('is not a JSON object');
  }
  return root;
}

function member(object: Node | undefined, name: string): Node | undefined {
  const found = object?.children?.filter((property) => property.children?.[0]?.value === name);
  if (found && found.length > 1) {
    throw new ConfigProblem(`has "${name}" twice`);
  }
  return found?.[0]?.children?.[1];
}

/** At the front, a new member brings its own comma, and no line that was there has to change. */
function insertFirst(text: string, object: Node, name: string, value: object): string {
  const [first] = object.children ?? [];
  const lineEnd = lineEndOf(text);
  const outer = indentAt(text, object.offset);
  const indent = outer + indentUnit(text);
  const inside = text.slice(object.offset + 1, endOf(object) - 1);
  const restOfLine = /^[ \t]*(\/\/[^\r\n]*)?(?=[\r\n])/.exec(inside)?.[0];
  const at = object.offset + 1 + (restOfLine?.length ?? 0);

  const property = `${lineEnd}${indent}${JSON.stringify(name)}: ${render(text, value, indent)}`;
  const closing = restOfLine === undefined ? lineEnd + outer : '';
  return splice(text, at, at, property + (first ? ',' : closing));
}

function removeProperty(text: string, property: Node): string {
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const ownComma = commaAfter(text, property);
  const before = text.slice(0, property.offset);
  // Its line goes with it, unless what follows on that line would then join a comment.
  const endsLine = /^,?[ \t]*[\r\n]/.test(text.slice(endOf(property)));
  const mayJoin = endsLine || !/\/\/.*\s*$/.test(before.slice(-1000));
  const start = mayJoin ? before.replace(/(\r\n|\n|\r)[ \t]*$/, '').length : property.offset;

  if (ownComma !== undefined) {
    return splice(splice(text, ownComma, ownComma + 1), start, endOf(property));
  }
  const rest = splice(text, start, endOf(property));
  const comma = previous && commaAfter(text, previous);
  return comma === undefined ? rest : splice(rest, comma, comma + 1);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function render(text: string, value: object, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineEndOf(text) + indent);
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? '';
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
