import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { StoredFile } from '../store/context/files.ts';

const MAX_SHOWN_BYTES = 64 * 1024;

/** What an archive says that a connection was. It is only ever shown, never acted on. */
export const restoredViewSchema = z.object({
  id: z.string(),
  type: z.string().optional(),
  label: z.string().optional(),
  settings: z.record(z.string(), z.unknown()).optional(),
});

const listingSchema = z.object({ id: z.string() });

/** The files that a restore kept of connections, by their ids (PCP §8.5 item 5). */
async function keptFiles(records: ContextRecords): Promise<Map<string, StoredFile>> {
  const files = new Map<string, StoredFile>();
  for (const file of await records.files.list({ kind: 'kept' })) {
    const listing = listingSchema.safeParse(file.details.manifest).data;
    if (listing && file.name.startsWith('connections/')) {
      files.set(listing.id, file);
    }
  }
  return files;
}

export async function restoredConnections(records: ContextRecords) {
  const views: z.infer<typeof restoredViewSchema>[] = [];
  for (const [id, file] of await keptFiles(records)) {
    views.push({ ...(await descriptionIn(records, file)), id });
  }
  return views;
}

async function descriptionIn(records: ContextRecords, file: StoredFile) {
  if (file.bytes > MAX_SHOWN_BYTES) {
    return undefined;
  }
  try {
    const text = new TextDecoder().decode(await buffer(records.files.read(file)));
    return restoredViewSchema.parse(JSON.parse(text));
  } catch {
    // PCP 0.3 gives the file no schema, and it may be encrypted.
    return undefined;
  }
}

/** False if no restore kept anything under that id. */
export async function dropRestored(records: ContextRecords, id: string): Promise<boolean> {
  const file = (await keptFiles(records)).get(id);
  if (file) {
    await records.files.remove({ id: file.id });
  }
  return file !== undefined;
}
