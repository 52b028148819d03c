import { z } from 'zod';
import { objectIdSchema, principalSchema } from './names.ts';
import { utcSchema } from './time.ts';

const storeSchema = z.string().regex(/^[a-z][a-z0-9_.:-]{0,63}$/);

/** How many items, by the store that held them. */
export const storeCountsSchema = z.record(storeSchema, z.int().min(0));

const propagationSchema = z.strictObject({
  store: storeSchema,
  status: z.enum(['ok', 'failed', 'pending']),
  method: z.enum(['deleted', 'shredded']).optional(),
  due_by: utcSchema.optional(),
  detail: z.string().max(500).optional(),
});

/** PCP §8.9.3: proof that an erasure ran, which does not say what it erased. */
export const erasureReceiptSchema = z
  .strictObject({
    id: objectIdSchema,
    kind: z.enum(['subject', 'pages', 'principal', 'context']),
    requested_by: principalSchema,
    requested_at: utcSchema,
    completed_at: utcSchema.optional(),
    subject_digest: z
      .strictObject({
        alg: z.literal('hmac-sha256'),
        key_id: z.string().max(128),
        value: z.string().regex(/^[a-f0-9]{64}$/),
      })
      .optional(),
    include_derived: z.boolean().optional(),
    counts: storeCountsSchema,
    residue: storeCountsSchema,
    propagation: z.array(propagationSchema).optional(),
    status: z.enum(['complete', 'pending_propagation', 'residue_found']),
    audit_ids: z.array(objectIdSchema).optional(),
  })
  .refine(
    ({ status, completed_at, residue }) =>
      status !== 'complete' ||
      (completed_at && Object.values(residue).every((count) => count === 0)),
    'a complete erasure has completed_at and no residue',
  );

export type ErasureReceipt = z.infer<typeof erasureReceiptSchema>;
export type Propagation = z.infer<typeof propagationSchema>;
export type StoreCounts = z.infer<typeof storeCountsSchema>;
