import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect } from 'vitest';
import { pcpSchemasFolder } from './parts.js';

const BASE = 'https://pcp-protocol.github.io/pcp/schemas/0.3/';

const ajv = addFormats(new Ajv({ strict: false, allErrors: true }));
for (const name of pcpSchemasFolder ? readdirSync(pcpSchemasFolder) : []) {
  ajv.addSchema(JSON.parse(readFileSync(join(pcpSchemasFolder, name), 'utf8')));
}

/** PCP's own validator for `discovery.schema.json`, say. Undefined without its schemas. */
export function pcpValidator(reference) {
  return pcpSchemasFolder && ajv.getSchema(BASE + reference);
}

export function expectValidPcp(reference, value) {
  if (pcpSchemasFolder) {
    const validate = pcpValidator(reference);
    validate(value);
    expect(validate.errors ?? [], reference).toEqual([]);
  }
}
