import { onTestFinished } from 'vitest';
import { openHost } from '../../src/host/host.ts';
import { readSettings } from '../../src/host/settings.ts';
import { listen } from '../../src/http/listen.ts';
import { createToken } from '../../src/people/tokens.ts';
import { CUSTODY, ownerOf, refoundWithUserKeys, SECRETS } from './custody.js';
import { connectOverHttp } from './mcp-client.js';
import { emptyPlace } from './places.js';

export const EVERY_SCOPE = [
  'profile.core:read',
  'profile.core:write',
  'profile.health:read',
  'profile.health:write',
  'memory:read',
  'memory:write',
  'memory.sensitive:read',
  'memory.sensitive:write',
  'ext.page:write',
  'audit:read',
];

/** Runs with real time until a test moves it on or stops it. */
function movableClock() {
  let offset = 0;
  let stoppedAt;
  const clock = () => (stoppedAt ?? Date.now()) + offset;
  clock.advance = (milliseconds) => {
    offset += milliseconds;
  };
  clock.stop = () => {
    stoppedAt = Date.now();
  };
  return clock;
}

/**
 * A real Holdall in this process, listening on a free port until the test ends.
 * Pass `place` to open the data of another one, as a restart or a second process would.
 */
export async function startHoldall({ database, settings, place, custody = CUSTODY } = {}) {
  const environment = place ? { ...place, ...settings } : await emptyPlace(database, settings);
  const clock = movableClock();
  const host = await openHost(readSettings(environment), clock);
  if (custody === 'user' && !place) {
    await refoundWithUserKeys(host, host.firstContextId);
    environment.HOLDALL_PASSPHRASE ??= SECRETS.recovery_key;
  }
  const listener = await listen(host, 0).catch(async (error) => {
    await host.close();
    throw error;
  });

  let stopping;
  function stop() {
    stopping ??= listener.close().then(() => host.close());
    return stopping;
  }
  onTestFinished(stop);

  /** Runs an operation as the command line would. */
  async function asOwner(operation, input = {}) {
    return host.runner.run(await ownerOf(host, host.firstContextId), operation, input);
  }

  let tokens = 0;
  async function newToken(
    scopes,
    name = `client-${process.pid}-${listener.port}-${++tokens}`,
    toolset,
  ) {
    return (await asOwner(createToken, { name, scopes, toolset })).token;
  }

  const origin = `http://127.0.0.1:${listener.port}`;
  const url = `${origin}/mcp`;

  /** An official MCP client under a new token. Without `scopes`, the default grant. */
  async function connect(scopes, { name, toolset, ...options } = {}) {
    return connectOverHttp(url, await newToken(scopes, name, toolset), options);
  }

  /** As `connect`, under a token with any terms that `createToken` takes. */
  async function connectWith(terms) {
    const name = `client-${process.pid}-${listener.port}-${++tokens}`;
    return connectOverHttp(url, (await asOwner(createToken, { name, ...terms })).token);
  }

  const { addresses } = listener;
  return {
    addresses,
    host,
    clock,
    place: environment,
    origin,
    url,
    asOwner,
    newToken,
    connect,
    connectWith,
    stop,
  };
}
