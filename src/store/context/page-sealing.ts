import type { Keyring } from '../../keys/keyring.ts';
import type { Frontmatter } from '../../pcp/frontmatter.ts';
import type { PageFile } from '../../pcp/page-file.ts';
import { type Author, authorKeyOf, isSensitive, partitionOf } from '../../pcp/page-summary.ts';
import { identityOf } from '../keys/identities.ts';
import { toFlag } from '../tables/flag.ts';

export interface PageContent extends PageFile {
  path: string;
  /** Who made this state of the page, which its file does not say. */
  writer?: Author;
}

export interface Page extends PageContent {
  /** Internal, and stable for the page's life. Never shown to a caller. */
  key: number;
  /** Counts every state that the page has had. Never shown either, as some may be hidden. */
  version: number;
}

export interface SealedPage {
  key: number;
  version: number;
  sealed: Buffer;
}

interface Header {
  path: string;
  writer?: Author;
  /** The head, parsed: JSON reads far faster than YAML. */
  frontmatter: Frontmatter;
  head: string;
}

function sealPage(keys: Keyring, page: Page): Buffer {
  const { path, writer, frontmatter, head } = page;
  const header: Header = { path, writer, frontmatter, head };
  return keys.seal(
    identityOf.page(page.key, page.version),
    Buffer.from(`${JSON.stringify(header)}\n${page.body}`),
  );
}

export function openPage(keys: Keyring, row: SealedPage): Page {
  return parsePage(row, keys.open(identityOf.page(row.key, row.version), row.sealed));
}

export function parsePage(row: Pick<Page, 'key' | 'version'>, plain: Buffer): Page {
  const headerEnd = plain.indexOf('\n');
  const header: Header = JSON.parse(plain.toString('utf8', 0, headerEnd));
  return {
    ...header,
    key: row.key,
    version: row.version,
    body: plain.toString('utf8', headerEnd + 1),
  };
}

/** Lower-cased, because no two paths may differ only in case (PCP §5.1). */
export function digestPath(keys: Keyring, path: string): Buffer {
  return keys.digest('path', path.toLowerCase());
}

/** The sealed page, and the metadata that stays readable beside it. */
export function columnsOf(keys: Keyring, page: Page) {
  return { ...labelsOf(keys, page), sealed: sealPage(keys, page) };
}

export function labelsOf(keys: Keyring, page: Page) {
  const { frontmatter } = page;
  return {
    version: page.version,
    id: frontmatter.id ?? null,
    path_digest: digestPath(keys, page.path),
    ...audienceOf(frontmatter),
    review_state: frontmatter.review?.state ?? 'approved',
    author: frontmatter.source ? authorKeyOf(frontmatter.source) : null,
    author_for: frontmatter.source?.on_behalf_of ?? null,
    updated_at: Date.parse(frontmatter.updated),
    expires_at: frontmatter.expires ? Date.parse(frontmatter.expires) : null,
  };
}

export function versionLabelsOf({ frontmatter }: Page) {
  return { ...audienceOf(frontmatter), current_from: Date.parse(frontmatter.updated) };
}

export function audienceOf(frontmatter: Frontmatter) {
  return {
    partition: partitionOf(frontmatter),
    sensitive: toFlag(isSensitive(frontmatter)),
  };
}
