import { openHost } from '#dist/host/host.js';
import { readSettings } from '#dist/host/settings.js';
import { newRecoveryKey, readRecoveryKey } from '#dist/keys/recovery-key.js';
import { createContext } from '#dist/people/contexts.js';
import { createToken } from '#dist/people/tokens.js';
import { embedAsNoise, fillContext } from '../fill.js';

/** Makes contexts of `{ handle, custody, pages }`, with the same text, and gives a token of each. */
export async function fillContexts(env, contexts) {
  const host = await openHost(readSettings(env));
  try {
    await embedAsNoise(host);
    const tokens = {};
    for (const context of contexts) {
      tokens[context.handle] = await fill(host, context);
    }
    return tokens;
  } finally {
    await host.close();
  }
}

async function fill(host, { handle, custody, pages }) {
  const recovery_key = newRecoveryKey();
  await createContext(host, { handle }, custody === 'user' ? { recovery_key } : undefined);
  async function owner() {
    const operator = await host.gate.asOperator(await host.store.host.contexts.byHandle(handle));
    return host.gate.unlock(operator, readRecoveryKey(recovery_key));
  }

  await fillContext(host, owner, pages);
  return (await host.runner.run(await owner(), createToken, { name: 'bench' })).token;
}
