import { createContext, Script } from 'node:vm';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { type JsonObject, without } from '../../pcp/json.ts';
import { SECOND } from '../../pcp/time.ts';

const ajv = new Ajv2020({
  strict: false,
  logger: false,
  validateSchema: false,
  validateFormats: false,
  addUsedSchema: false,
  code: { optimize: false },
});

/** Only for its time limit: a stranger's schema can hold a pattern that never finishes. */
const timed = { script: new Script('task()'), context: createContext({}) };

/** What is wrong with `value` by a schema that a server published. Nothing is fetched. */
export function faultAgainst(schema: JsonObject, value: unknown): string | undefined {
  timed.context.task = () => {
    const isValid = ajv.compile(schema.$async ? without(schema, ['$async']) : schema);
    return isValid(value) ? undefined : ajv.errorsText(isValid.errors);
  };
  try {
    return timed.script.runInContext(timed.context, { timeout: 10 * SECOND });
  } catch (error) {
    return `a schema that cannot be applied: ${(error as Error).message}`;
  }
}
