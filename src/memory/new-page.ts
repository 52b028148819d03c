import type { Call } from '../access/operation.ts';
import type { JsonObject } from '../pcp/json.ts';
import { isSensitive } from '../pcp/page-summary.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import { holdsCredential } from './credentials.ts';
import { type Receipt, receiptFor } from './receipt.ts';
import { createPage } from './save.ts';
import { mergeFrontmatter } from './supplied-frontmatter.ts';
import { titleFrom } from './titles.ts';

export interface NewPage {
  path: string;
  body: string;
  supplied?: JsonObject;
}

/** Gives a page its defaults and stores it, at a path that the caller has claimed. */
export async function writeNewPage(
  call: Call,
  records: ContextRecords,
  { path, body, supplied }: NewPage,
): Promise<Receipt> {
  const frontmatter = mergeFrontmatter({}, supplied ?? { title: titleFrom(body) ?? path }, []);
  if (frontmatter.title === undefined) {
    throw invalidInput(['frontmatter.title: is required for a new page']);
  }

  const notes: string[] = [];
  const reason = frontmatter.sensitivity ? undefined : reasonToHide(path, body, frontmatter);
  if (reason) {
    frontmatter.sensitivity = 'sensitive';
    notes.push(`Stored as sensitive, because ${reason}. State sensitivity to decide for yourself.`);
  }

  const page = await createPage(call, records, { path, frontmatter, body });
  if (isSensitive(page.frontmatter) && !call.caller.scopes.has('memory.sensitive:read')) {
    notes.push('It is saved, but this client cannot read sensitive pages and will not find it.');
  }
  if (Date.parse(page.frontmatter.expires ?? '') <= call.now) {
    notes.push('Its expires has passed, so nobody will see it. To date a fact, use valid_until.');
  }
  return receiptFor(page, 'created', notes);
}

function reasonToHide(path: string, body: string, frontmatter: JsonObject): string | undefined {
  if (/^style\//i.test(path)) {
    return 'a writing-style profile could be used to impersonate its owner';
  }
  if (holdsCredential(body) || holdsCredential(JSON.stringify(frontmatter))) {
    return 'it seems to hold a password or key';
  }
  return undefined;
}
