// Downloads the default embedding model, so that the tests that need it run. Build first.
import { createEmbedder, defaultModelsFolder } from '#dist/search/embedder/create-embedder.js';

const modelsFolder = process.env.HOLDALL_MODELS || defaultModelsFolder();
const embedder = createEmbedder({ choice: undefined, modelsFolder });
await embedder.download();

const state = embedder.state();
if (state.kind === 'available') {
  console.error(`${embedder.model.name} is in ${modelsFolder}`);
} else {
  console.error(state.reason);
  process.exitCode = 1;
}
