import { readdirSync, readFileSync } from 'node:fs';
import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, it } from 'vitest';
import { argumentsOf } from '../../src/http/api/route.ts';
import { ROUTES } from '../../src/http/api/table/index.ts';
import { startHoldall } from '../support/holdall.js';

/** The operations that have no route, under the reason why. */
const UNROUTED = {
  'A provider calls it, at the SCIM endpoint':
    'listUsers showUser createUser replaceUser patchUser deleteUser',
  'It is made for assistants, and other routes give the same data':
    'contextBrief listPartitions requestErasure requestExport searchMemory',
  'An account spans contexts, and changes only on the pages that ask for its password':
    'listAccounts signOutEverywhere startRecovery listPasskeys addPasskey removePasskey ' +
    'changePassword recoverAccount',
  'It is a step in signing in':
    'recordSignIn enrol acceptInvitation unsealClientSecret openSignIn joinThroughProvider',
  'It is a step of OAuth, where nothing but the consent screen approves':
    'offerScopes approveClient approveUpdate redeemAssertion redeemCode refreshTokens ' +
    'endOwnGrant endReplayedGrant',
  'It is a step in starting a stdio server': 'findStdioGrant recordStdioClient',
  'A signed link leads to it, with no sign-in': 'followExportLink',
  'It takes a secret that opens the keys, which is typed only on its own page':
    'convertToUserCustody setSecrets addPasskeySlot recordUnlock',
  'The server runs it by itself': 'sweep pruneLog',
  'It reads the files of this machine, and another operation takes an upload': 'importPages',
  'It keeps a folder of this machine in step': 'syncFolder',
  'It is for the operator, at the command line': 'recordCreation findNamedPages',
  'It shows a part of the access log, all of which has a route': 'listClientAudit',
};

/** All but the MCP door's own, which are its resources, prompts and tools. */
async function exportedOperations() {
  const source = new URL('../../src/', import.meta.url);
  const files = readdirSync(source, { recursive: true })
    .filter((file) => /\.tsx?$/.test(file) && !file.startsWith('mcp'))
    .map((file) => new URL(file, source))
    .filter((url) => /defineOperation|Operation</.test(readFileSync(url, 'utf8')));
  const modules = await Promise.all(files.map((url) => import(url.href)));
  return modules.flatMap(Object.entries).filter(([, value]) => value?.action && value.admit);
}

it('gives every operation a route, or a reason for having none', async () => {
  const routed = ROUTES.flatMap(({ operation, byEnabled = {} }) => [
    operation,
    ...Object.values(byEnabled),
  ]);
  const unrouted = (await exportedOperations())
    .filter(([, operation]) => !routed.includes(operation))
    .map(([name]) => name);
  expect(unrouted.sort()).toEqual(Object.values(UNROUTED).join(' ').split(' ').sort());
});

it('fills each place in a path with an argument, and has no address twice', () => {
  for (const route of ROUTES) {
    const inPath = argumentsOf(route).filter(({ place }) => place === 'path');
    expect(inPath, route.path).toHaveLength(route.path.split('{').length - 1);
  }
  expect(new Set(ROUTES.map(({ method, path }) => method + path)).size).toBe(ROUTES.length);
});

it('publishes a valid OpenAPI 3.1 description of every route', async () => {
  const { origin } = await startHoldall();
  const description = await (await fetch(`${origin}/api/openapi.json`)).json();
  const validator = new Validator();
  expect(await validator.validate(description)).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');

  const ids = Object.values(description.paths)
    .flatMap(Object.values)
    .map(({ operationId }) => operationId);
  expect(new Set(ids).size).toBe(ROUTES.length + 2);
});
