// Has one model answer LoCoMo's questions from a memory, and another judge. See docs/recall.md.
import { parseArgs } from 'node:util';
import { EndpointFailure, isEndpointUrl } from '../../dist/remote/model-endpoint.js';
import { loadConversations } from '../locomo/dataset.js';
import { systemNamed } from '../peers/systems.js';
import { printHeader, printRow } from '../table.js';
import { judgeConversation } from './judge.js';

const USAGE =
  'Usage: npm run bench:answers -- FILE --url URL --model NAME [--judge NAME] [--system NAME]';

function printShares(label, judged) {
  const count = (wanted) => judged.filter(({ verdict }) => verdict === wanted).length;
  const share = (count('correct') / judged.length).toFixed(3);
  printRow([label, judged.length, share, count('unclear')]);
}

async function main() {
  const text = { type: 'string' };
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { url: text, model: text, judge: text, system: text },
  });
  const { url = '', model, judge = model, system = 'holdall' } = values;
  if (positionals.length !== 1 || !isEndpointUrl(url) || !model) {
    throw new Error(USAGE);
  }
  const key = process.env.BENCH_API_KEY;
  const models = { answerer: { url, key, model }, judge: { url, key, model: judge } };
  const openSystem = systemNamed(system);
  const conversations = loadConversations(positionals[0]);

  printHeader(['', 'Questions', 'Judged correct', 'Unclear verdicts']);
  const all = [];
  for (const conversation of conversations) {
    const judged = await judgeConversation(conversation, openSystem, models);
    printShares(conversation.name, judged);
    all.push(...judged);
  }
  printShares('All', all);
}

await main().catch((error) => {
  console.error(
    error instanceof EndpointFailure ? `The endpoint ${error.message}.` : error.message,
  );
  process.exitCode = 1;
});
