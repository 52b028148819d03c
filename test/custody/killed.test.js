import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readRecoveryKey } from '../../src/keys/recovery-key.ts';
import { exportTo } from '../../src/portability/export/direct.ts';
import { updateProfile } from '../../src/profile/update-profile.ts';
import { numbered, storePages } from '../search/search-support.js';
import { runCommand } from '../support/command.js';
import { SECRETS } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { keyIdsInUse } from './thief.js';

const NODE_OPTIONS = `--import=${new URL('die-at.js', import.meta.url)}`;
const SEEDED_MOMENTS = fc.sample(fc.integer({ min: 5, max: 10 }), { seed: 8, numRuns: 20 });

it.skipIf(process.platform === 'win32')(
  'loses nothing when a conversion and a rotation are killed again and again',
  async () => {
    const holdall = await startHoldall();
    const { host, place } = holdall;
    await storePages(
      holdall,
      numbered(200, (n) => ({ path: `n${n}`, body: `Note ${n}.` })),
    );
    const patch = { allergies: [{ substance: 'birch' }] };
    await holdall.asOwner(updateProfile, { namespace: 'pcp.health', patch });
    const context = () => host.store.host.contexts.byId(host.firstContextId);
    let recoveryKey = '';

    /** The hash of each page and profile, as an export reads them. */
    async function content() {
      const caller = await host.gate.unlock(
        await host.gate.asOperator(await context()),
        recoveryKey,
      );
      let manifest;
      async function files(all) {
        for await (const file of all) {
          manifest = file.path === 'manifest.json' ? await json(file.content()) : manifest;
        }
      }
      await host.runner.run(caller, exportTo({ files }), {});
      return manifest.files.filter(({ path }) => /^(memory|profile)\//.test(path));
    }

    const before = await content();
    const moments = [...SEEDED_MOMENTS];
    async function killUntilDone(command, ...firstMoments) {
      for (let kills = 0; ; kills++) {
        const DIE_AT = String(firstMoments.shift() ?? moments.shift());
        const HOLDALL_PASSPHRASE =
          (await context()).custody === 'host' ? SECRETS.passphrase : recoveryKey;
        const env = { ...place, NODE_OPTIONS, DIE_AT, HOLDALL_PASSPHRASE };
        const { code, signal, stdout, stderr } = await runCommand(env, ['keys', command, '--yes']);
        recoveryKey = readRecoveryKey(stdout) ?? recoveryKey;
        expect(await content()).toEqual(before);
        // Where the last commit was made before the kill, there is nothing left to run.
        const ids = new Set(Object.values(await keyIdsInUse(place)).flat());
        if (!signal || (command === 'convert' && (await context()).custody === 'user')) {
          expect(code ?? 0, stderr).toBe(0);
          return { kills, ids: [...ids].sort() };
        }
      }
    }

    expect(before.length).toBeGreaterThan(200);
    const conversion = await killUntilDone('convert', 1, 2);
    expect([conversion.kills > 2, conversion.ids]).toEqual([true, [5, 6]]);
    const rotation = await killUntilDone('rotate', 2);
    expect([rotation.kills > 1, rotation.ids]).toEqual([true, [7, 8]]);
  },
  300_000,
);
