const SYLLABLES =
  'ba ce di fo gu ha ji ko lu ma ne pi ro su ta ve wo xi ya zu an el in or us'.split(' ');
const VOCABULARY = 30_000;

/** Seeded text whose word frequencies fall off as a real language's do (Zipf's law). */
export function textMaker(seed) {
  let state = seed;

  function random() {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  }

  function word() {
    const rank = Math.floor(VOCABULARY ** random());
    const digits = [...rank.toString(SYLLABLES.length)];
    return digits.map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)]).join('');
  }

  const between = (least, most) => least + Math.floor(random() * (most - least + 1));
  const words = (least, most) => Array.from({ length: between(least, most) }, word).join(' ');
  const sentences = () => Array.from({ length: between(1, 8) }, () => `${words(6, 18)}.`).join(' ');

  return {
    page: (number) => ({
      path: `${word()}/page-${number}`,
      body: sentences(),
      frontmatter: { title: words(2, 6), tags: [word()] },
    }),
    sentences,
    query: () => words(2, 5),
  };
}
