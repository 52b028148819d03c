import { expect, test } from 'vitest';
import {
  disableExtension,
  enableExtension,
  listExtensions,
  registerExtension,
} from '../../src/profile/extensions.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';

const namespace = 'org.example.pets';
const SCOPES = [`profile.${namespace}:read`, `profile.${namespace}:write`];
const PETS = {
  type: 'object',
  additionalProperties: false,
  properties: { cat: { type: 'string' }, born: { $ref: '#/$defs/day' } },
  $defs: { day: { type: 'string', format: 'date' } },
};

async function startWith(schema, database) {
  const holdall = await startHoldall({ database });
  await holdall.asOwner(registerExtension, { namespace, schema });
  const client = await holdall.connect([...EVERY_SCOPE, ...SCOPES]);
  const stored = async () => (await client.call('profile_get')).extensions;
  return { ...holdall, ...client, stored };
}

onEachDatabase('profile extensions', (database) => {
  test("a third party's namespace follows its schema and its own scopes", async () => {
    const { call, fail, stored, connect } = await startWith(PETS, database);
    await call('profile_update', { namespace, patch: { cat: 'Soot' } });

    const error = await fail('profile_update', { namespace, patch: { born: 'May', dog: 'x' } });
    expect(error.violations).toEqual([
      'the document: must NOT have additional properties (dog)',
      '/born: must match format "date"',
    ]);
    expect(await stored()).toEqual({ [namespace]: { cat: 'Soot' } });
    expect((await (await connect(EVERY_SCOPE)).call('profile_get')).extensions).toEqual({});
  });

  test('disabling one keeps its data, serves none of it, and leaves the others', async () => {
    const { call, fail, stored, asOwner, origin } = await startWith({}, database);
    const { updated } = await call('profile_update', { namespace, patch: { cat: 'Soot' } });
    await call('profile_update', { namespace: 'pcp.health', patch: { blood_type: 'O' } });

    await asOwner(disableExtension, { namespace });
    expect(Object.keys(await stored())).toEqual(['pcp.health']);
    expect((await call('profile_get', { namespaces: [namespace] })).extensions).toEqual({});
    expect((await fail('profile_update', { namespace, patch: { cat: 'x' } })).code).toBe(
      'not_found',
    );
    expect(await (await fetch(`${origin}/.well-known/pcp.json`)).text()).not.toContain(namespace);

    await asOwner(enableExtension, { namespace });
    await asOwner(disableExtension, { namespace: 'pcp.health' });
    expect(await stored()).toEqual({ [namespace]: { cat: 'Soot', updated } });
  });

  test('a new schema must fit the stored document', async () => {
    const { call, asOwner } = await startWith(PETS, database);
    await call('profile_update', { namespace, patch: { cat: 'Soot' } });

    const stricter = { ...PETS, required: ['born'] };
    await expect(asOwner(registerExtension, { namespace, schema: stricter })).rejects.toThrow(
      /stored document fails.*born/,
    );
    expect((await asOwner(listExtensions)).extensions[0].schema).toEqual(PETS);

    await call('profile_update', { namespace, patch: { born: '2020-05-01' } });
    expect((await asOwner(registerExtension, { namespace, schema: stricter })).schema).toEqual(
      stricter,
    );
  });
});

test('a bad schema or name is refused with the cause, and nothing is fetched', async () => {
  const { asOwner, origin } = await startHoldall();
  const cases = [
    [{ namespace, schema: { properties: { cat: { type: 'text' } } } }, /properties\/cat\/type/],
    [{ namespace, schema: { $ref: `${origin}/healthz` } }, /can't resolve.*\$defs/],
    [{ namespace, schema: { $schema: 'http://json-schema.org/draft-07/schema#' } }, /2020-12/],
    [{ namespace, schema: { patternProperties: { '(': { type: 'string' } } } }, /regular expr/],
    [{ namespace, schema: { $ref: '#' } }, /refers to itself/],
    [{ namespace, schema: { $async: true } }, /\$async/],
    [{ namespace, schema: { type: 'array' } }, /"object"/],
    [{ namespace: 'pcp.legal', schema: PETS }, /reserves/],
    [{ namespace: 'pcp.health', schema: PETS }, /reserves/],
    [{ namespace: 'core', schema: PETS }, /dotted name/],
  ];
  for (const [input, cause] of cases) {
    await expect(asOwner(registerExtension, input)).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringMatching(cause),
    });
  }
  expect((await asOwner(listExtensions)).extensions).toHaveLength(1);
});

test("no client's grant can manage extensions", async () => {
  const { host, newToken } = await startHoldall();
  const caller = await host.gate.byToken(await newToken(EVERY_SCOPE));
  for (const operation of [registerExtension, disableExtension, enableExtension, listExtensions]) {
    await expect(
      host.runner.run(caller, operation, { namespace, schema: PETS }),
    ).rejects.toMatchObject({
      code: 'forbidden',
    });
  }
});
