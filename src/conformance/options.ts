import type { ContextDescriptor } from '../pcp/context-descriptor.ts';
import type { Frontmatter } from '../pcp/frontmatter.ts';
import type { Manifest } from '../pcp/manifest.ts';

/** The tokens that checks can use, by the flag that gives each. docs/conformance.md has their terms. */
export const TOKEN_FLAGS = {
  main: '--token',
  narrow: '--narrow-token',
  writeOnly: '--write-only-token',
  member: '--member-token',
  agent: '--agent-token',
  other: '--other-token',
} as const;

export type Role = keyof typeof TOKEN_FLAGS;

/** An archive that has passed the checks of PCP §8.3, which the caller of `checkServer` makes. */
export interface SoundArchive {
  manifest: Manifest;
  descriptor: ContextDescriptor;
  pages: readonly { path: string; frontmatter: Frontmatter }[];
  /** Some file is encrypted, and no key opens it. */
  isPartlyLocked: boolean;
  isFolder: boolean;
  isEnveloped: boolean;
}

export type ExaminedArchive = SoundArchive | { faultyIn: 'packing' | 'contents'; problem: string };

export interface CheckOptions {
  /** A context's MCP endpoint, its base URL or its discovery document. */
  url: string;
  tokens?: Partial<Record<Role, string>>;
  /** The MCP endpoint at which the token `other` belongs. */
  otherUrl?: string;
  /** Further origins that may be contacted, though never with one of `tokens`. */
  alsoOrigins?: readonly string[];
  allowWrites?: boolean;
  flood?: boolean;
  /** Has a person open an authorization URL and approve. */
  askPerson?: (url: string) => void | Promise<void>;
  archive?: ExaminedArchive;
  timeoutMs?: number;
}
