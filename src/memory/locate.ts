import type { Call } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { objectIdSchema, pathSchema } from '../pcp/names.ts';
import { isApproved } from '../pcp/page-summary.ts';
import { startOf } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';
import type { ProposalOnPage } from '../store/context/proposals.ts';
import type { Version } from '../store/context/versions.ts';

export interface PageAddress {
  path?: string;
  id?: string;
}

export const addressKeys = {
  path: pathSchema.optional().describe("The page's path. Give this or id."),
  id: objectIdSchema.optional().describe("The page's id, from an earlier result."),
};

export async function findPage(
  records: ContextRecords,
  address: PageAddress,
): Promise<Page | undefined> {
  const one = oneOf(address);
  return 'path' in one ? records.pages.byPath(one.path) : records.pages.byId(one.id);
}

function oneOf({ path, id }: PageAddress): { path: string } | { id: string } {
  if (path !== undefined && id === undefined) {
    return { path };
  }
  if (id !== undefined && path === undefined) {
    return { id };
  }
  throw invalidInput(['give exactly one of path and id']);
}

/** A deleted page has given up its path, so only its id finds it. */
export async function findInBin(
  records: ContextRecords,
  { id }: PageAddress,
): Promise<Page | undefined> {
  return id === undefined ? undefined : (await records.pages.inBin({ id, limit: 1 }))[0];
}

/** The same words whether the page is absent or hidden (PCP §6.3). */
export function noSuchPage(): PcpError {
  return new PcpError('not_found', 'no page has that path or id; search or list to find it');
}

export async function requirePage(
  call: Call,
  records: ContextRecords,
  address: PageAddress,
): Promise<Page> {
  const page = await findPage(records, address);
  if (!page) {
    throw noSuchPage();
  }
  call.trail.page(page);
  return page;
}

/** By the path that it had then. */
export async function requirePageAsOf(
  call: Call,
  address: PageAddress,
  asOf: string,
): Promise<Page> {
  const history = call.records.asOf(startOf(asOf));
  const one = oneOf(address);
  const page = await ('path' in one ? history.byPath(one.path) : history.byId(one.id));
  if (!page || !isApproved(page.frontmatter)) {
    throw new PcpError('not_found', 'no page had that path or id then; search or list with as_of');
  }
  call.trail.page(page);
  return page;
}

export async function requireVersion(
  call: Call,
  records: ContextRecords,
  page: Page,
  number: number,
): Promise<Version> {
  const version = await records.versions.numbered(page, number);
  if (!version) {
    throw new PcpError('not_found', 'the page has no such version; read its history for the list');
  }
  call.trail.page(version);
  return version;
}

export async function requireProposal(
  call: Call,
  records: ContextRecords,
  address: PageAddress,
  revision: string,
): Promise<ProposalOnPage> {
  const one = oneOf(address);
  const [proposal] = await records.proposals.list({ id: revision }, 1);
  const isOnPage =
    'path' in one ? proposal?.page.path === one.path : proposal?.page.frontmatter.id === one.id;
  if (!proposal || !isOnPage) {
    throw new PcpError('not_found', 'that page has no such proposal; review_list shows them');
  }
  call.trail.category('review');
  call.trail.object(proposal.id);
  call.trail.page(proposal.revision?.content ?? proposal.page);
  return proposal;
}
