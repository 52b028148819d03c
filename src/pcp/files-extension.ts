import { z } from 'zod';
import { filePathSchema } from './manifest.ts';
import { namespaceSchema, partitionSchema, pathSchema, principalSchema } from './names.ts';

/** Our extension data (PCP §8.5): what a context holds that PCP's layout has no place for. */
export const FILES_EXTENSION = 'holdall.files';
export const FILES_FOLDER = `extensions/${FILES_EXTENSION}/`;
export const FILES_INDEX_PATH = `${FILES_FOLDER}index.json`;

const anyObject = z.record(z.string(), z.unknown());

export const filesIndexSchema = z.object({
  buckets: z.array(
    z.object({
      name: partitionSchema,
      label: z.string().optional(),
      owner: principalSchema.optional(),
    }),
  ),
  profile_extensions: z.array(
    z.object({ namespace: namespaceSchema, enabled: z.boolean(), schema: anyObject.optional() }),
  ),
  originals: z.array(
    z.object({ page: pathSchema, file: filePathSchema, name: z.string(), details: anyObject }),
  ),
});

export type FilesIndex = z.infer<typeof filesIndexSchema>;
