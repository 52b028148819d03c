import type { ErrorObject } from 'ajv';
import type { JsonObject } from '../pcp/json.ts';
import { invalidInput } from '../pcp/validation.ts';

const DIALECT = 'https://json-schema.org/draft/2020-12/schema';

/** Says what is wrong with a document, by member and rule. It never quotes a value. */
export type Check = (document: JsonObject) => string[];

/** Compiles an owner's JSON Schema, or throws `invalid_input` with the cause. Fetches nothing. */
export async function compileSchema(schema: JsonObject): Promise<Check> {
  if (schema.$schema !== undefined && String(schema.$schema).replace(/#$/, '') !== DIALECT) {
    throw invalidInput([`schema: $schema must be ${DIALECT}, or be left out`]);
  }
  if (![schema.type ?? 'object'].flat().includes('object')) {
    throw invalidInput(['schema: its type must be "object", since a profile document is one']);
  }
  // Ajv would answer with a promise, which looks like a pass.
  if (schema.$async) {
    throw invalidInput(['schema: $async is not JSON Schema; leave it out']);
  }

  // Most contexts register no schema, so start-up does not pay for Ajv.
  const [{ Ajv2020 }, formats] = await Promise.all([
    import('ajv/dist/2020.js'),
    import('ajv-formats'),
  ]);
  const ajv = new Ajv2020({ allErrors: true, strict: false, logger: false, ownProperties: true });
  formats.default.default(ajv);

  try {
    const isValid = ajv.compile(schema);
    // A schema that only refers to itself compiles, and then overflows the stack.
    isValid({});
    return (document) => (isValid(document) ? [] : (isValid.errors ?? []).map(describe));
  } catch (cause) {
    if (cause instanceof RangeError) {
      throw invalidInput(['schema: it refers to itself without end']);
    }
    const hint = cause instanceof Ajv2020.MissingRefError ? '; put what it names in $defs' : '';
    throw invalidInput([`schema: ${(cause as Error).message}${hint}`]);
  }
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail =
    params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues?.join(', ');
  return `${instancePath || 'the document'}: ${message}${detail ? ` (${detail})` : ''}`;
}
