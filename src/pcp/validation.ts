import type { z } from 'zod';
import { PcpError } from './errors.ts';

export const MAX_NESTING = 64;
const MAX_VIOLATIONS = 20;

/** Returns the parsed value, or throws `invalid_input` with every violation. */
export function validate<T>(schema: z.ZodType<T>, value: unknown): T {
  checkIsStorable(value);
  const result = schema.safeParse(value, { error: sayRequired });
  if (result.success) {
    return result.data;
  }
  throw invalidInput(result.error.issues.map(describeIssue));
}

export function violationsOf(schema: z.ZodType, value: unknown): string[] {
  return schema.safeParse(value, { error: sayRequired }).error?.issues.map(describeIssue) ?? [];
}

export function invalidInput(found: readonly string[]): PcpError {
  const violations = found.slice(0, MAX_VIOLATIONS).map((text) => text.slice(0, 400));
  return new PcpError('invalid_input', violations.join('; '), { violations });
}

function sayRequired(issue: z.core.$ZodRawIssue): string | undefined {
  return issue.code === 'invalid_type' && issue.input === undefined ? 'is required' : undefined;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  return issue.path.length > 0 ? `${issue.path.join('.')}: ${issue.message}` : issue.message;
}

/** Refuses what would be altered on its way to UTF-8 JSON, or overflow the stack. */
function checkIsStorable(value: unknown, depth = 0): void {
  if (depth > MAX_NESTING) {
    throw new PcpError('too_large', `values may be nested at most ${MAX_NESTING} levels deep`);
  }
  if (typeof value === 'string' && !value.isWellFormed()) {
    throw invalidInput(['a text holds half of a Unicode surrogate pair; send whole characters']);
  }
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw invalidInput(['numbers must be finite']);
  }
  if (typeof value === 'object' && value !== null) {
    for (const [key, member] of Object.entries(value)) {
      if (key === '__proto__') {
        throw invalidInput(['no member may be named __proto__']);
      }
      checkIsStorable(key, depth);
      checkIsStorable(member, depth + 1);
    }
  }
}
