import { z } from 'zod';
import { defineOperation, inPerson } from '../../access/operation.ts';
import { addressKeys, requirePage } from '../../memory/locate.ts';
import { PcpError } from '../../pcp/errors.ts';
import { importHashesOf } from '../../pcp/import-hashes.ts';
import { downloadOf, downloadSchema } from '../stored-files.ts';

/** The document that a page was imported from, for whoever can read the page. */
export const readOriginal = defineOperation({
  action: 'memory.read_original',
  input: z.object(addressKeys),
  output: downloadSchema,
  admit: inPerson,
  categories: ['memory'],
  async run(call, address) {
    const page = await requirePage(call, call.records, address);
    const files = await call.records.files.list({ kind: 'original', pageKey: page.key });
    // The others belong to earlier versions, or to revisions that nobody has approved.
    const hashes = importHashesOf(page.frontmatter);
    const file = files.find(({ sha256 }) => hashes.includes(sha256));
    if (!file) {
      throw new PcpError('not_found', 'that page has no original; an imported document has one');
    }
    call.trail.count({ returned: 1 });
    return downloadOf(call.records, file);
  },
});
