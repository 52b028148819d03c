import type { Call } from '../../access/operation.ts';
import type { Page } from '../../store/context/page-sealing.ts';

const MOST_VERSIONS = 20;

/** When a page got its text. Its `updated` also moves with a pin, a tag or a new path. */
export async function writtenAt({ records }: Call, page: Page): Promise<number> {
  let first = page;
  const count = page.version > 1 ? await records.versions.count(page) : 0;
  for (let number = count; number > Math.max(count - MOST_VERSIONS, 0); number--) {
    const [earlier] = await records.versions.range(page, number, 1);
    if (earlier?.body !== page.body) {
      break;
    }
    first = earlier;
  }
  return Date.parse(first.frontmatter.updated);
}
