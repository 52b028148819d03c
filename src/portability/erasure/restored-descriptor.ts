import { buffer } from 'node:stream/consumers';
import type { Call } from '../../access/operation.ts';
import { DESCRIPTOR_PATH } from '../../pcp/context-descriptor.ts';
import { isExtensionKey } from '../../pcp/frontmatter.ts';
import { parseJson } from '../archive/documents.ts';
import { jsonEntry } from '../export/draft.ts';
import { upload } from '../stored-files.ts';

/**
 * A restore keeps `context.json` verbatim, with its members' names and buckets' descriptions. Once
 * one of those is erased, an export needs only the other server's own keys from it.
 */
export async function trimRestoredDescriptor(call: Call): Promise<void> {
  const { files } = call.records;
  const kept = (await files.list({ kind: 'kept' })).find(({ name }) => name === DESCRIPTOR_PATH);
  if (!kept) {
    return;
  }
  const descriptor = parseJson(await buffer(files.read(kept))) as object;
  const foreign = Object.entries(descriptor).filter(([key]) => isExtensionKey(key));
  const { content } = jsonEntry(kept.name, Object.fromEntries(foreign));
  const trimmed = await upload(call, 'kept', [content]);
  await call.step(async (records) => {
    await records.files.remove({ id: kept.id });
    await records.files.finish({ ...trimmed, name: kept.name, details: {} });
  });
}
