import { z } from 'zod';
import { labelSchema } from '../pcp/names.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { Connection } from '../store/context/connection-shapes.ts';
import { MAX_TIMEOUT_SECONDS } from './time-limit.ts';

const TRANSPORT_HEADER =
  /^(host|connection|upgrade|te|trailer|expect|accept.*|content-.*|transfer-.*|proxy-.*|mcp-.*)$/i;

const headerNameSchema = z
  .string()
  .regex(/^[\w-]{1,100}$/)
  .refine((name) => !TRANSPORT_HEADER.test(name));

const headerValueSchema = z.string().regex(/^[ -~]{1,8192}$/, 'must be one line of ASCII');

export const argumentSchema = z
  .string()
  .max(32_768)
  .refine((text) => !text.includes('\0'), 'must not hold a NUL');

/** What can be given to a new connection, and changed later. */
export const settingsSchema = z.object({
  label: labelSchema.optional(),
  timeout_seconds: z.int().min(1).max(MAX_TIMEOUT_SECONDS).optional(),
  writable: z.boolean().optional().describe('For a folder: offer ID_write'),
  headers: z
    .record(headerNameSchema, headerValueSchema, 'is no header that can carry a credential')
    .optional()
    .describe('For a URL: sent with every request, and never shown again'),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w{0,99}$/), argumentSchema, 'is no name of a variable')
    .optional()
    .describe('For a command: its environment, never shown again'),
});

type SourceType = Connection['source']['type'];

const ONLY_FOR = {
  writable: 'folder',
  headers: 'remote',
  private: 'remote',
  env: 'command',
  args: 'command',
} as const;

export function checkSettingsSuit(
  type: SourceType,
  given: Partial<Record<keyof typeof ONLY_FOR, unknown>>,
): void {
  const violations = Object.entries(ONLY_FOR)
    .filter(([name, only]) => only !== type && given[name as keyof typeof ONLY_FOR] !== undefined)
    .map(([name, only]) => `${name}: is only for a ${only} connection`);
  if (violations.length > 0) {
    throw invalidInput(violations);
  }
}

export function signInWith(headers: Record<string, string> = {}): Connection['signIn'] {
  return Object.keys(headers).length > 0 ? 'header' : 'none';
}
