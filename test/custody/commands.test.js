import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, it } from 'vitest';
import { lockContext } from '../../src/custody/lock.ts';
import { listKeys } from '../../src/custody/slots.ts';
import { allowStdioClient } from '../../src/people/stdio-grants.ts';
import { commandAt, spawnServe } from '../support/command.js';
import { convert, SECRETS } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { connectOver } from '../support/mcp-client.js';
import { tempFolder } from '../support/places.js';
import { addContext } from '../support/team.js';
import { keysOpenedBy } from './thief.js';

it('connects an assistant by a token, no wider than before the conversion', async () => {
  const holdall = await startHoldall();
  await holdall.asOwner(allowStdioClient, { name: 'cursor', scopes: ['memory:read'] });
  await convert(holdall);
  const config = join(tempFolder(), 'mcp.json');
  const connect = ['connect', 'cursor', '--config', config];
  const { ok } = commandAt({ ...holdall.place, HOLDALL_PASSPHRASE: SECRETS.recovery_key });
  const entry = () => JSON.parse(readFileSync(config, 'utf8')).mcpServers.holdall;

  await ok(...connect);
  const first = entry();
  expect(process.platform === 'win32' || (statSync(config).mode & 0o077) === 0).toBe(true);
  const client = await connectOver(new StdioClientTransport(first));
  const write = ['memory_write', { path: 'a', body: 'Larch.', frontmatter: { title: 'A' } }];
  expect((await client.raw(...write)).isError).toBe(true);

  await ok(...connect, '--scopes', 'memory:read memory:write');
  expect(entry()).toEqual(first);
  await client.call(...write);

  await commandAt(holdall.place).ok(...connect, '--undo');
  expect(await keysOpenedBy(holdall.place, first.env.HOLDALL_TOKEN)).toEqual([]);
});

it('serves, reports and examines a locked context without a passphrase', async () => {
  const holdall = await startHoldall({ custody: 'user' });
  await holdall.asOwner(lockContext);
  const place = { ...holdall.place, HOLDALL_PASSPHRASE: '' };
  const { json } = commandAt(place);
  expect(await json('status')).toMatchObject({ custody: 'user', locked: true, pages: null });

  const { output, origin } = await spawnServe(place);
  expect(output.stdout).toContain('HOLDALL_TOKEN');
  const { checks } = await json('doctor', '--port', new URL(origin).port);
  const keys = checks.findIndex(({ check }) => check === 'keys');
  expect(checks.slice(keys, keys + 2)).toMatchObject([
    { check: 'keys', advice: expect.stringContaining('keys unlock') },
    { detail: 'not tried' },
  ]);
});

it('finishes the rotation that removing a member begins', async () => {
  const holdall = await startHoldall({ custody: 'user' });
  const team = await addContext(holdall, { custody: 'user' });
  await team.add('ana', 'editor');
  const { keyGeneration } = await team.context();
  await commandAt(holdall.place).ok('member', 'remove', 'ana', '--context', 'team', '--yes');
  expect((await team.context()).keyGeneration).toBe(keyGeneration + 2);
  expect(await team.asOwner(listKeys)).toMatchObject({ rotation_unfinished: false });
});
