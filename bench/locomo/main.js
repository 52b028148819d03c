// Measures recall on LoCoMo. docs/recall.md has the method, and says where to get the file.

import { systemNamed } from '../peers/systems.js';
import { printHeader, printRow } from '../table.js';
import { loadConversations } from './dataset.js';
import { MEASURES } from './measures.js';
import { runConversation } from './run.js';

const CATEGORIES = { 1: 'Several turns', 2: 'Time', 3: 'Inference', 4: 'One fact' };

function printMeans(label, questions) {
  const meanOf = ({ name }) =>
    questions.reduce((sum, { scores }) => sum + scores[name], 0) / questions.length;
  if (questions.length > 0) {
    printRow([label, questions.length, ...measures.map((measure) => meanOf(measure).toFixed(3))]);
  }
}

/** The peers give no scored passages. */
function measuresFor(system) {
  return MEASURES.filter(({ needsPassages }) => system === 'holdall' || !needsPassages);
}

function loadOrExit([file, system = 'holdall', ...others]) {
  if (!file || others.length > 0) {
    console.error('Usage: npm run bench:locomo -- FILE [SYSTEM]');
    process.exit(1);
  }
  try {
    return {
      conversations: loadConversations(file),
      openSystem: systemNamed(system),
      measures: measuresFor(system),
    };
  } catch (error) {
    console.error(`Cannot measure ${system} on ${file}. ${error.message}`);
    process.exit(1);
  }
}

const { conversations, openSystem, measures } = loadOrExit(process.argv.slice(2));
printHeader(['', 'Questions', ...measures.map(({ name }) => name)]);

const all = [];
for (const conversation of conversations) {
  const questions = await runConversation(conversation, openSystem, measures);
  printMeans(conversation.name, questions);
  all.push(...questions);
}
for (const [number, label] of Object.entries(CATEGORIES)) {
  printMeans(
    label,
    all.filter(({ category }) => category === Number(number)),
  );
}
printMeans('All', all);
