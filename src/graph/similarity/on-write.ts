import { z } from 'zod';
import { hasUserKeys } from '../../access/custody.ts';
import type { Call } from '../../access/operation.ts';
import type { MemoryServices } from '../../memory/commit.ts';
import { type Receipt, receiptSchema } from '../../memory/receipt.ts';
import { titleFrom } from '../../memory/titles.ts';
import { type JsonObject, withoutAbsent } from '../../pcp/json.ts';
import { pathOf } from '../../search/index/segment.ts';
import { type OpenGraph, openGraph } from '../open-graph.ts';
import { MAX_CANDIDATES } from './candidates.ts';
import { findLookalikes, type Lookalike, likenessSchema } from './lookalikes.ts';

/** A write does not wait longer for an index that is being built. */
const PATIENCE_MS = 1000;

export const writeReceiptSchema = receiptSchema.extend({
  similar: z
    .array(likenessSchema.extend({ path: z.string(), id: z.string().optional() }))
    .optional(),
});

export type WriteReceipt = z.infer<typeof writeReceiptSchema>;

interface NewText {
  /** Absent where the path is made from the title. */
  path?: string;
  body: string;
  supplied?: JsonObject;
}

/** The pages like one that is about to be made, by name and words: the embedder is too slow. */
export async function lookalikesOf(
  call: Call,
  services: MemoryServices,
  { path, body, supplied }: NewText,
): Promise<Lookalike[]> {
  const { scopes, context } = call.caller;
  // Under `user` custody each write would have to decrypt the whole index.
  const graph =
    scopes.has('memory:read') && !hasUserKeys(context) && (await openInTime(call, services));
  if (!graph) {
    return [];
  }
  const links = graph.look();
  if (path !== undefined && links.named(path).some((node) => pathOf(node) === path)) {
    return [];
  }
  const title = String(supplied?.title ?? titleFrom(body) ?? '');
  const sample = { path: path ?? title, title, body };
  const found = await findLookalikes(graph, sample, { links, isWanted: () => true });
  return found.slice(0, MAX_CANDIDATES);
}

/** A fault of the index shows in searches, and must not cost a write. */
function openInTime(call: Call, services: MemoryServices): Promise<OpenGraph | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PATIENCE_MS, undefined);
    openGraph(call, services, {})
      .then(resolve, () => resolve(undefined))
      .finally(() => clearTimeout(timer));
  });
}

/** Call it in the commit, so that the pages that it names are audited. */
export function withLookalikes(
  call: Call,
  receipt: Receipt,
  lookalikes: readonly Lookalike[],
): WriteReceipt {
  const isNew = receipt.change === 'created' || receipt.target_exists === false;
  if (!isNew || lookalikes.length === 0) {
    return receipt;
  }
  const similar = lookalikes.map(({ page, ...likeness }) => {
    call.trail.page(page);
    return withoutAbsent({ path: page.path, id: page.frontmatter.id, ...likeness });
  });
  const note = 'Similar pages exist, and nothing was merged. If this replaces one, supersede it.';
  return { ...receipt, similar, notes: [...(receipt.notes ?? []), note] };
}
