import type { Call } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { objectIdSchema, pathSchema } from '../pcp/names.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';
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
  { path, id }: PageAddress,
): Promise<Page | undefined> {
  if (path !== undefined && id === undefined) {
    return records.pages.byPath(path);
  }
  if (id !== undefined && path === undefined) {
    return records.pages.byId(id);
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

export async function requireVersion(
  call: Call,
  records: ContextRecords,
  page: Page,
  number: number,
): Promise<Version> {
  const [version] = await records.versions.range(page, number, 1);
  if (!version) {
    throw new PcpError('not_found', 'the page has no such version; read its history for the list');
  }
  call.trail.page(version);
  return version;
}
