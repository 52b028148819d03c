import { z } from 'zod';

export const PCP_VERSION = '0.3';
export const DEFAULT_PARTITION = 'default';
export const MAX_PATH_LENGTH = 255;

/** The principal of whoever made a context. */
export const FOUNDER = 'human:owner';

export const contextKindSchema = z.enum(['personal', 'work', 'team']);
export type ContextKind = z.infer<typeof contextKindSchema>;

export const handleSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]{0,62}$/, 'must be at most 63 of a-z 0-9 -, such as design-team');

export const FEATURES = ['partitions', 'review', 'delegation'] as const;
export type Feature = (typeof FEATURES)[number];

export function splitFeatures(text: string): Feature[] {
  return FEATURES.filter((feature) => text.includes(feature));
}

const SEGMENT = '[A-Za-z0-9_][A-Za-z0-9._-]{0,63}';

/** PCP §5.1. An invalid path is refused, never rewritten. */
export const pathSchema = z
  .string()
  .max(MAX_PATH_LENGTH)
  .regex(
    new RegExp(`^${SEGMENT}(/${SEGMENT})*$`),
    'must be segments joined by "/", such as projects/garden-shed; each has at most 64 of ' +
      'a-z A-Z 0-9 . _ - and does not start with "." or "-"',
  );

export const partitionSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, 'must be at most 64 of a-z 0-9 _ -, such as work');

export const principalSchema = z
  .string()
  .regex(
    /^(human|agent|org|service):[A-Za-z0-9._@+/-]{1,128}$/,
    'must be a principal id, such as human:owner',
  );

export function isHuman(id: string): boolean {
  return id.startsWith('human:');
}

export function isOrganization(id: string): boolean {
  return id.startsWith('org:');
}

/** Those who can be members, as against an organization or one of the server's services. */
export function isHumanOrAgent(id: string): boolean {
  return /^(human|agent):/.test(id);
}

export const objectIdSchema = z
  .string()
  .regex(/^[A-Za-z0-9._:-]{1,128}$/, 'must be an id exactly as an earlier result gave it');

export const namespaceSchema = z
  .string()
  .max(100)
  .regex(/^[a-z][a-z0-9]*(\.[a-z][a-z0-9_]*)+$/, 'must be a dotted name, such as org.example.pets');

/** A name that people give a client or an account. It is shown in logs and on pages. */
export const labelSchema = z
  .string()
  .trim()
  .min(1)
  .max(100)
  .regex(/^[^\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069]*$/u, 'must not hold control characters');

export const limitSchema = z.int().min(1).max(100);
export const cursorSchema = z.string().max(512);

const SLUG_LENGTH = 48;

/** Fit for a path segment or a partition's name, unless empty. Different titles can share one. */
export function slugOf(title: string): string {
  return title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, SLUG_LENGTH)
    .replace(/^-|-$/g, '');
}

/** PCP §5.7: a page that is created here is sensitive unless it says otherwise. */
export function isStylePath(path: string): boolean {
  return /^style\//i.test(path);
}
