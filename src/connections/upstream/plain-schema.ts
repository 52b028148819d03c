import { isJsonObject, type JsonObject, withoutAbsent } from '../../pcp/json.ts';

const MAX_DEPTH = 8;
const MAX_NODES = 400;
const MAX_BREADTH = 10_000;
const MAX_TEXT_LENGTH = 1000;
const MAX_CHOICES = 200;

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object'];
/** As the strictest model API has it. */
const PROPERTY_NAME = /^[\w.-]{1,64}$/;
const INVISIBLE = /[^\P{Cc}\n\t]|[\p{Cf}\p{Cs}\p{Variation_Selector}]/gu;

/** Without what a model would read and the person who approves it would not see. */
export function visibleText(text: string, length: number): string {
  return text.slice(0, length).replace(INVISIBLE, '');
}

/**
 * A stranger's input schema, bounded and without references or combinators. A client that chokes
 * on one tool's schema drops all of a server's tools, and memory would go with them.
 */
export function plainSchema(root: JsonObject): JsonObject {
  let nodes = 0;
  let breadth = 0;

  /** What a node says itself, over what its reference and its branches say. */
  function gather(node: unknown, depth: number): JsonObject {
    if (!isJsonObject(node) || depth > MAX_DEPTH || ++nodes > MAX_NODES || breadth > MAX_BREADTH) {
      return {};
    }
    breadth += breadthOf(node);
    if (breadth > MAX_BREADTH) {
      return {};
    }
    const branches = listOf(node.anyOf ?? node.oneOf)
      .map((branch) => gather(branch, depth + 1))
      .filter(({ type }) => type !== 'null');
    const parts = [
      ...(branches.length === 1 ? branches : [sharedBy(branches)]),
      ...[referredBy(node, root), ...listOf(node.allOf)].map((part) => gather(part, depth + 1)),
      node,
    ];
    return {
      ...Object.assign({}, ...parts),
      properties: propertiesOf(parts),
      required: parts.flatMap(({ required }) => listOf(required)),
    };
  }

  function simplify(node: unknown, depth: number): JsonObject {
    const schema = gather(node, depth);
    const [only, another] = [schema.type].flat().filter((type) => type !== 'null');
    const type = !another && TYPES.includes(only as string) ? only : undefined;
    const members = Object.entries(schema.properties ?? {})
      .filter(([name]) => PROPERTY_NAME.test(name))
      .slice(0, Math.max(0, MAX_NODES - nodes));
    const names = members.map(([name]) => name);
    const required = names.filter((name) => listOf(schema.required).includes(name));
    const properties = members.map(([name, member]) => [name, simplify(member, depth + 1)]);
    const choices = 'const' in schema ? [schema.const] : listOf(schema.enum);
    const { description, minimum, maximum } = schema;
    return withoutAbsent({
      type,
      description:
        typeof description === 'string' ? visibleText(description, MAX_TEXT_LENGTH) : undefined,
      enum: isShortList(choices) ? choices : undefined,
      default: isPlainValue(schema.default) ? schema.default : undefined,
      minimum: isSmallNumber(minimum) ? minimum : undefined,
      maximum: isSmallNumber(maximum) ? maximum : undefined,
      items: type === 'array' ? simplify(schema.items, depth + 1) : undefined,
      properties: names.length > 0 ? Object.fromEntries(properties) : undefined,
      required: required.length > 0 ? required : undefined,
    });
  }

  return { properties: {}, ...simplify(root, 0), type: 'object' };
}

/** What it costs to visit a node. References can have one wide node visited many times. */
function breadthOf(node: JsonObject): number {
  const lists = [node.anyOf, node.oneOf, node.allOf, node.enum, node.required, node.type];
  const members = [node, propertiesOf([node])].map((object) => Object.keys(object));
  return [...lists, ...members].reduce<number>((sum, list) => sum + listOf(list).length, 0);
}

/** A schema that each of several alternatives satisfies. */
function sharedBy(branches: JsonObject[]): JsonObject {
  const [first] = branches;
  if (!first || branches.some(({ type }) => type !== first.type)) {
    return {};
  }
  const constants = branches.map((branch) => branch.const);
  const each = branches.map((branch) => propertiesOf([branch]));
  // Of a member that several have, no one branch's choices hold for all.
  const members = Object.entries(propertiesOf(branches)).map(([name, member]) => {
    const versions = each.map((properties) => properties[name]).filter(Boolean);
    return [name, versions.length > 1 ? { anyOf: versions } : member];
  });
  return { type: first.type, enum: constants, properties: Object.fromEntries(members) };
}

function propertiesOf(schemas: JsonObject[]): JsonObject {
  return Object.assign({}, ...schemas.map(({ properties }) => properties).filter(isJsonObject));
}

function referredBy({ $ref }: JsonObject, root: JsonObject): unknown {
  if (typeof $ref !== 'string' || !$ref.startsWith('#/')) {
    return undefined;
  }
  let found: unknown = root;
  for (const step of $ref.split('/').slice(1)) {
    found = Object(found)[step.replaceAll('~1', '/').replaceAll('~0', '~')];
  }
  return found;
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function isShortList(values: unknown[]): boolean {
  return values.length > 0 && values.length <= MAX_CHOICES && values.every(isPlainValue);
}

function isPlainValue(value: unknown): boolean {
  return typeof value === 'string'
    ? value === visibleText(value, 200)
    : typeof value === 'number' || typeof value === 'boolean';
}

function isSmallNumber(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) < 2 ** 31;
}
