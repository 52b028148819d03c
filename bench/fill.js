import { randomBytes } from 'node:crypto';
import { bindingOf } from '#dist/access/caller.js';
import { composePageFile } from '#dist/pcp/page-file.js';
import { toUnitLength } from '#dist/search/embedder/unit-length.js';
import { everything } from '#dist/search/ranking/mask.js';
import { VECTORS_PER_BLOCK } from '#dist/store/context/index-vectors.js';
import { textMaker } from './text.js';

const PAGES_PER_TRANSACTION = 500;
const FIRST_UPDATE = Date.parse('2026-01-01T00:00:00Z');

/** A search costs the same whatever the vectors hold, and the model would need hours for them. */
export async function embedAsNoise({ embedder }) {
  if (!embedder.model) {
    return;
  }
  await embedder.download();
  const noise = () => new Int8Array(randomBytes(embedder.model.dimensions));
  embedder.embedPassages = async (texts) => texts.map(() => toUnitLength(noise()));
}

/** Stores the seeded pages as an import would, and embeds them. `owner` gives a fresh caller. */
export async function fillContext(host, owner, pages) {
  const text = textMaker(1);
  for (let number = 0; number < pages; ) {
    const end = Math.min(pages, number + PAGES_PER_TRANSACTION);
    await host.store.writeContext(bindingOf(await owner(), Date.now()), async ({ pageChanges }) => {
      for (; number < end; number++) {
        const { path, body, frontmatter } = text.page(number);
        const updated = new Date(FIRST_UPDATE + number * 1000).toISOString();
        await pageChanges.create({ path, ...composePageFile({ ...frontmatter, updated }, body) });
      }
    });
  }
  if (host.embedder.model) {
    await host.runner.glance(await owner(), (call) => embedAll(host.search, call));
  }
}

/** In whole blocks, as they lie once a server has joined its small ones. */
async function embedAll(search, call) {
  const open = await search.indexFor(call);
  await open.keeper.fold();
  const { next } = await open.backlog(everything(call.now), Infinity);
  for (let start = 0; start < next.length; start += VECTORS_PER_BLOCK) {
    await open.vectors.embed(next.slice(start, start + VECTORS_PER_BLOCK));
  }
}
