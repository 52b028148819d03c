import { z } from 'zod';
import { PCP_VERSION, principalSchema } from './names.ts';
import { utcSchema } from './time.ts';

/** A context has one of these two profiles, beside any extensions. */
export const profileTypeSchema = z.enum(['core', 'team']);

export function isProfileType(name: unknown): name is z.infer<typeof profileTypeSchema> {
  return profileTypeSchema.safeParse(name).success;
}

const version = z.enum(['0.1', '0.2', '0.3']);
const text = z.string().optional();

function listOf<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.array(z.strictObject(shape)).optional();
}

/** PCP §4.1. */
export const coreProfileSchema = z.strictObject({
  pcp_version: version,
  name: z.string(),
  preferred_name: text,
  pronouns: text,
  languages: listOf({
    code: z.string(),
    proficiency: z.enum(['native', 'fluent', 'conversational', 'basic']).optional(),
    contexts: z.array(z.string()).optional(),
  }),
  locale: text,
  timezone: text,
  location: z.strictObject({ city: text, country: text }).optional(),
  communication: z
    .strictObject({
      tone: text,
      verbosity: z.enum(['minimal', 'concise', 'balanced', 'detailed']).optional(),
      formatting: text,
    })
    .optional(),
  work: z.strictObject({ role: text, organization: text, field: text, context: text }).optional(),
  interests: z.array(z.string()).optional(),
  ai_instructions: text,
  updated: utcSchema.optional(),
});

/** PCP §4.2. */
export const teamProfileSchema = z.strictObject({
  pcp_version: z.literal(PCP_VERSION),
  name: z.string().min(1),
  purpose: text,
  controller: principalSchema.optional(),
  members: listOf({ principal: principalSchema, display_name: text, role: text }),
  languages: z.array(z.string()).optional(),
  timezone: text,
  ai_instructions: text,
  updated: utcSchema.optional(),
});

/** `pcp.health`, the one namespace of PCP §4.5 whose schema is published. */
export const healthProfileSchema = z.strictObject({
  pcp_version: version.optional(),
  blood_type: text,
  allergies: listOf({
    substance: z.string(),
    severity: z.enum(['mild', 'moderate', 'severe', 'anaphylactic']).optional(),
    notes: text,
  }),
  conditions: listOf({
    name: z.string(),
    status: z.enum(['active', 'managed', 'resolved']).optional(),
    diagnosed: z.iso.date('must be a date such as 2026-03-01').optional(),
    notes: text,
  }),
  medications: listOf({ name: z.string(), dose: text, schedule: text, prescriber: text }),
  providers: listOf({ name: z.string(), specialty: text, contact: text }),
  insurance: z.strictObject({ provider: text, plan: text, member_reference: text }).optional(),
  emergency_notes: text,
  updated: utcSchema.optional(),
});
