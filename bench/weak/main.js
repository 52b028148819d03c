// Measures how well `weak` tells answers from chance matches. docs/recall.md has the method.

import { DAY } from '../../dist/pcp/time.js';
import { openHoldall } from '../locomo/holdall-system.js';
import { printHeader, printRow } from '../table.js';
import { loadNotes } from './notes.js';

const SMALL_SIZES = [1, 5, 20];
/** A prime, so that steps of this length visit every note, and a part holds several subjects. */
const STRIDE = 37;

const dayOf = (position) => new Date(Date.UTC(2020, 0, 1) + position * DAY).toISOString();

/** Search counts only what passes its filters, so a span of days stands for a small memory. */
function partsOf(notes, size) {
  return Array.from({ length: Math.floor(notes.length / size) }, (_, index) => ({
    notes: notes.slice(index * size, (index + 1) * size),
    filters: { since: dayOf(index * size), until: dayOf((index + 1) * size - 1) },
  }));
}

async function measure(system, parts, unanswerable) {
  const bestIn = async ({ filters }, question) => (await system.search(question, 1, filters))[0];
  const tally = { asked: 0, first: 0, weak: 0, doubted: 0 };
  for (const part of parts) {
    for (const question of new Set(part.notes.flatMap(({ questions }) => questions))) {
      const best = await bestIn(part, question);
      const note = part.notes.find(({ path }) => path === best?.path);
      const isRight = note?.questions.includes(question) ?? false;
      tally.asked += 1;
      tally.first += Number(isRight);
      tally.weak += Number(isRight && best.weak === true);
    }
  }
  for (const [index, question] of unanswerable.entries()) {
    const best = await bestIn(parts[index % parts.length], question);
    tally.doubted += Number(!best || best.weak === true);
  }
  return tally;
}

printHeader([
  'Set',
  'Notes',
  'Right page first',
  'Of those, weak',
  'Nothing stored: empty or weak',
]);
for (const name of ['tuning', 'held-out']) {
  const { notes, unanswerable } = loadNotes(name);
  const mixed = notes.map((_, position) => notes[(position * STRIDE) % notes.length]);
  const system = await openHoldall();
  try {
    await system.store(mixed.map((note, position) => ({ ...note, at: dayOf(position) })));
    for (const size of [...SMALL_SIZES, notes.length]) {
      const { asked, first, weak, doubted } = await measure(
        system,
        partsOf(mixed, size),
        unanswerable,
      );
      printRow([name, size, `${first} of ${asked}`, weak, `${doubted} of ${unanswerable.length}`]);
    }
  } finally {
    await system.close();
  }
}
