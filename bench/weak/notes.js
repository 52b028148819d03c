import { readFileSync } from 'node:fs';

/**
 * One invented person's notes, with model-labelled questions. A line is a path, a title, a text
 * and the questions that it answers. After the empty line come questions that no note answers.
 */
export function loadNotes(name) {
  const [notes, others] = readFileSync(new URL(`${name}.txt`, import.meta.url), 'utf8')
    .split(/\r?\n\r?\n/)
    .map((part) => part.trim().split(/\r?\n/));
  return { notes: notes.map(noteFrom), unanswerable: others };
}

function noteFrom(line) {
  const [path, title, body, ...questions] = line.split('|').map((cell) => cell.trim());
  return { path, title: title || body, body, questions };
}
