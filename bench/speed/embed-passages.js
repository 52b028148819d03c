// Prints how fast this process's runtime embeds, as JSON. `--no-addons` makes it WebAssembly.
import { readSettings } from '#dist/host/settings.js';
import { createEmbedder, defaultModelsFolder } from '#dist/search/embedder/create-embedder.js';
import { textMaker } from '../text.js';
import { takeTurns, timed } from '../timing.js';

const PASSAGES = 200;

const modelsFolder = readSettings(process.env).modelsFolder ?? defaultModelsFolder();
const embedder = createEmbedder({ modelsFolder }, Date.now);
await embedder.download();

const text = textMaker(1);
const embedQuery = () => embedder.embedQuery(text.query());
const { query } = await takeTurns({ query: [embedQuery, 20] }, { rounds: 5, warmUp: 2 });
const passages = Array.from({ length: PASSAGES }, text.sentences);
const seconds = (await timed(() => embedder.embedPassages(passages))) / 1000;

const isNative = process.report.getReport().sharedObjects.some((file) => /onnxruntime/.test(file));
const characters = passages.join('').length;
const figures = [query, PASSAGES / seconds, characters / seconds];
console.log(JSON.stringify([isNative ? 'Native' : 'WebAssembly', ...figures]));
await embedder.close();
