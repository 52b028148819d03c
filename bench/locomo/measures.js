// Each measure scores one question, from its evidence and the results: `{page, passages}[]`.
import { pagePerSitting, pagePerTurn } from './layouts.js';

const PASSAGE_CHARACTERS = 4000;

export const MEASURES = [
  { name: 'Turns in the top 10', layout: pagePerTurn, score: turnsInTop(10) },
  {
    name: 'Turns in 4,000 characters',
    layout: pagePerSitting,
    score: turnsInBestPassages,
    needsPassages: true,
  },
  { name: 'Sittings in the top 5', layout: pagePerSitting, score: pagesInTop(5) },
];

function shareOf(wanted, isFound) {
  return wanted.filter(isFound).length / wanted.length;
}

const holds = (page, turnId) => page.turns.some(({ id }) => id === turnId);

function turnsInTop(count) {
  return ({ evidence, results }) =>
    shareOf(evidence, (id) => results.slice(0, count).some(({ page }) => holds(page, id)));
}

function pagesInTop(count) {
  return ({ evidence, results, pages }) =>
    shareOf(
      pages.filter((page) => evidence.some((id) => holds(page, id))),
      (wanted) => results.slice(0, count).some(({ page }) => page === wanted),
    );
}

/** A turn counts only if all of it is there. */
function turnsInBestPassages({ evidence, results }) {
  const best = bestPassages(results);
  return shareOf(evidence, (id) => {
    const passages = best.filter(({ page }) => holds(page, id));
    const turn = passages[0]?.page.turns.find((candidate) => candidate.id === id);
    return (
      turn !== undefined && withoutSpace(inPageOrder(passages)).includes(withoutSpace(turn.line))
    );
  });
}

/** By score, up to the first that does not fit. */
function bestPassages(results) {
  let room = PASSAGE_CHARACTERS;
  return results
    .flatMap(({ page, passages }) => passages.map((passage) => ({ ...passage, page })))
    .sort((a, b) => b.score - a.score)
    .filter(({ text }) => {
      room -= text.length;
      return room >= 0;
    });
}

function inPageOrder(passages) {
  const placeOf = ({ page, text }) => page.body.indexOf(text);
  return passages
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .map(({ text }) => text)
    .join('');
}

const withoutSpace = (text) => text.replace(/\s/g, '');
