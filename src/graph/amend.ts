import type { Call } from '../access/operation.ts';
import type { Receipt } from '../memory/receipt.ts';
import { withoutBlanks } from '../memory/supplied-frontmatter.ts';
import { PcpError } from '../pcp/errors.ts';
import { frontmatterKeys } from '../pcp/frontmatter.ts';
import { type JsonObject, withoutAbsent } from '../pcp/json.ts';
import { partitionOf } from '../pcp/page-summary.ts';
import { validate } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { archive } from './change-frontmatter.ts';
import { addLink } from './link-pages.ts';
import { withLink } from './link-types.ts';

/** A new page is kept where and how the one that it supersedes was, unless it says otherwise. */
export function successorOf(old: Page, supplied: JsonObject = {}): JsonObject {
  const { title, type, tags, importance, x_pinned, sensitivity } = old.frontmatter;
  const inherited = withoutAbsent({ title, type, tags, importance, x_pinned });
  const relations = validate(frontmatterKeys.relations, supplied.relations ?? undefined);
  return {
    ...inherited,
    partition: partitionOf(old.frontmatter),
    // "normal" is not handed on: it would turn off the check for passwords in the new text.
    ...(sensitivity === 'sensitive' && { sensitivity }),
    ...withoutBlanks(supplied),
    ...withLink({ relations }, 'supersedes', old.path),
  };
}

/** Saves a page that takes the place of others: all change, or none. Call it in a commit. */
export async function amend(
  call: Call,
  records: ContextRecords,
  superseded: readonly Page[],
  save: () => Promise<Receipt>,
): Promise<Receipt> {
  let receipt = await save();
  if (receipt.id) {
    call.trail.leadWith(receipt.id);
  }
  for (const old of superseded) {
    if (!receipt.applied) {
      const message = 'a proposal cannot supersede a page; propose a change to that page instead';
      throw new PcpError('forbidden', message);
    }
    // A new page may be hidden from its own writer. It was saved with its link.
    const successor = await records.pages.byPath(receipt.path);
    if (successor) {
      const { updated } = await addLink(call, records, successor, 'supersedes', old);
      receipt = { ...receipt, updated };
    } else {
      await archive(call, records, old);
    }
  }
  return receipt;
}
