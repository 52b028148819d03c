import { randomBytes } from 'node:crypto';
import { bindingOf } from '#dist/access/caller.js';
import { openHost } from '#dist/host/host.js';
import { readSettings } from '#dist/host/settings.js';
import { newRecoveryKey, readRecoveryKey } from '#dist/keys/recovery-key.js';
import { composePageFile } from '#dist/pcp/page-file.js';
import { createContext } from '#dist/people/contexts.js';
import { createToken } from '#dist/people/tokens.js';
import { embedPending } from '#dist/search/embed-pending.js';
import { toUnitLength } from '#dist/search/embedder/unit-length.js';
import { textMaker } from '../text.js';

const PAGES_PER_TRANSACTION = 500;

/** Makes contexts of `{ handle, custody, pages }`, with the same text, and gives a token of each. */
export async function fillContexts(env, contexts) {
  const host = await openHost(readSettings(env));
  try {
    await host.embedder.download();
    // A search costs the same whatever the vectors hold, and the model would need hours for them.
    const noise = () => new Int8Array(randomBytes(host.embedder.model.dimensions));
    host.embedder.embedPassages = async (texts) =>
      texts.map(() => toUnitLength(Float64Array.from(noise())));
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

  const text = textMaker(1);
  const updated = '2026-01-01T00:00:00Z';
  for (let number = 0; number < pages; ) {
    const end = Math.min(pages, number + PAGES_PER_TRANSACTION);
    await host.store.writeContext(bindingOf(await owner(), Date.now()), async ({ pageChanges }) => {
      for (; number < end; number++) {
        const { path, body, frontmatter } = text.page(number);
        await pageChanges.create({ path, ...composePageFile({ ...frontmatter, updated }, body) });
      }
    });
  }
  await host.runner.run(await owner(), embedPending, {});
  return (await host.runner.run(await owner(), createToken, { name: 'bench' })).token;
}
