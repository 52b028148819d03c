import { z } from 'zod';
import { isExtensionKey } from './frontmatter.ts';
import {
  contextKindSchema,
  DEFAULT_PARTITION,
  FEATURES,
  PCP_VERSION,
  partitionSchema,
  principalSchema,
} from './names.ts';
import { rightSchema } from './rights.ts';

export const DESCRIPTOR_PATH = 'context.json';

/** The role of a principal who acts for the organization that controls a context. */
export const ADMIN_ROLE = 'admin';

export function setOf<T extends z.ZodType>(member: T): z.ZodArray<T> {
  return z.array(member).refine((all) => new Set(all).size === all.length, 'must not repeat');
}

export const featuresSchema = setOf(z.enum(FEATURES));

const describedPrincipalSchema = z.strictObject({
  id: principalSchema,
  display_name: z.string().max(200).optional(),
  roles: setOf(z.string().regex(/^[a-z][a-z0-9_-]{0,63}$/)).optional(),
  status: z.enum(['active', 'suspended', 'removed']),
  acts_for: setOf(principalSchema).optional(),
});

const describedPartitionSchema = z.strictObject({
  name: partitionSchema,
  description: z.string().max(500).optional(),
  access: z.array(
    z.strictObject({ principal: principalSchema, rights: setOf(rightSchema).min(1) }),
  ),
});

const members = {
  pcp_version: z.literal(PCP_VERSION),
  kind: contextKindSchema,
  controller: principalSchema,
  features: featuresSchema.optional(),
  principals: z.array(describedPrincipalSchema).min(1),
  partitions: z.array(describedPartitionSchema),
};

/** PCP §8.2 item 5: an archive's `context.json`. */
export const contextDescriptorSchema = z
  .looseObject(members)
  .refine(
    (descriptor) => Object.keys(descriptor).every((key) => key in members || isExtensionKey(key)),
    'has a member that PCP does not define and that does not start with x_',
  )
  .refine(
    ({ partitions }) => partitions.some(({ name }) => name === DEFAULT_PARTITION),
    `must list the partition "${DEFAULT_PARTITION}"`,
  )
  .refine(
    ({ kind, controller, principals }) =>
      kind !== 'personal' ||
      (controller.startsWith('human:') && !principals.some(({ id }) => id.startsWith('org:'))),
    'a personal context has a human controller and no organization',
  );

export type ContextDescriptor = z.infer<typeof contextDescriptorSchema>;
export type DescribedPrincipal = z.infer<typeof describedPrincipalSchema>;
