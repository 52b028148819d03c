import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createBucket } from '../../src/people/buckets/create.ts';
import { startHoldall } from '../support/holdall.js';
import { tempFolder } from '../support/places.js';
import { sidesOf } from './support.js';

const name = fc.constantFrom('a', 'b', 'c', 'dir/a', 'Dir/d');
const VERBS = ['add', 'edit', 'edit', 'rename', 'delete'];
const action = fc.record({
  side: fc.constantFrom('folder', 'bucket'),
  verb: fc.constantFrom(...VERBS),
  pick: fc.nat(20),
  name,
});
const round = fc.record({
  actions: fc.array(action, { minLength: 2, maxLength: 7 }),
  losesState: fc.nat(7).map((number) => number === 7),
});

const linesOf = (text) => text.match(/^line \d+$/gm) ?? [];
const textsOf = (side) =>
  Object.values(side)
    .map((text) => linesOf(text).join())
    .sort();

function actionsOn(s, bucket) {
  const frontmatter = { title: 'Note', partition: bucket };
  return {
    folder: {
      list: s.files,
      nameFor: (path) => `${path}.md`,
      add: (to, line) => s.save(to, line),
      edit: (from, line) => s.append(from, line),
      rename: s.rename,
      delete: s.unlink,
    },
    bucket: {
      list: s.pages,
      nameFor: (path) => path,
      add: (to, line) => s.write(to, line, { frontmatter }),
      edit: (from, line, text) => s.write(from, text + line),
      rename: (from, to) => s.move(from, { to }),
      delete: s.remove,
    },
  };
}

it('loses no text and converges, whatever is done on both sides', async () => {
  const holdall = await startHoldall();
  let runs = 0;

  async function check(rounds) {
    const bucket = `run${++runs}`;
    await holdall.asOwner(createBucket, { name: bucket });
    const s = sidesOf(holdall, tempFolder(), bucket);
    const sides = actionsOn(s, bucket);
    const owed = new Set();
    let lines = 0;

    async function act({ side, verb, pick, name }) {
      const on = sides[side];
      const present = await on.list();
      const names = Object.keys(present);
      const from = names[pick % names.length];
      const to = on.nameFor(`${bucket}/${name}`);
      const isFree = !names.some((other) => other.toLowerCase() === to.toLowerCase());
      const line = `line ${++lines}`;
      if (verb === 'delete' && from) {
        for (const seen of linesOf(present[from])) {
          owed.delete(seen);
        }
        await on.delete(from);
      } else if (verb === 'rename' && from && isFree) {
        await on.rename(from, to);
      } else if (verb === 'edit' && from) {
        owed.add(line);
        await on.edit(from, `${line}\n`, present[from]);
      } else if (isFree) {
        owed.add(line);
        await on.add(to, `${line}\n`);
      }
    }

    await s.sync({ bucket });
    for (const { actions, losesState } of rounds) {
      for (const one of actions) {
        await act(one);
      }
      if (losesState) {
        s.unlink('.holdall');
      }
      const { held } = await s.sync({ bucket, afresh: losesState });
      if (held.length > 0) {
        await s.sync({ confirmed: held.map(({ file }) => file) });
      }

      const pages = await s.pages();
      expect(Object.values(pages).flatMap(linesOf)).toEqual(expect.arrayContaining([...owed]));
      expect(textsOf(s.files())).toEqual(textsOf(pages));
      expect(await s.sync()).toMatchObject({ changes: [], held: [], skipped: [] });
    }
  }

  const rounds = fc.array(round, { minLength: 3, maxLength: 5 });
  await fc.assert(fc.asyncProperty(rounds, check), { seed: 9, numRuns: 25, endOnFailure: true });
});
