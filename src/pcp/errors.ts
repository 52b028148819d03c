export const ERROR_CODES = [
  'invalid_input',
  'not_found',
  'forbidden',
  'conflict',
  'too_large',
  'rate_limited',
  'locked',
  'unsupported',
  'internal',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface ErrorDetails {
  requiredScopes?: readonly string[];
  violations?: readonly string[];
  /** Stored text that helps correct the call. Kept out of the message so that doors can frame it. */
  headings?: readonly string[];
  /** What a connection's server said against the call. Doors frame it too. */
  complaint?: string;
  /** PCP's import report, for an archive that was rejected. */
  report?: object;
  cause?: unknown;
}

/**
 * A failure that the caller may be told about (PCP §6.3). The message says how to correct the
 * call, and never holds stored content or a query (§9.6).
 */
export class PcpError extends Error {
  override readonly name = 'PcpError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message, { cause: details.cause });
  }
}

/** The database is out of reach for now. PCP has only `internal` for that, and HTTP has 503. */
export class Unavailable extends PcpError {
  constructor(cause: unknown) {
    const advice = 'try again in a few seconds; a change that was under way may have been saved';
    super('internal', `the server cannot reach its database; ${advice}`, { cause });
  }
}

/** Holdall cannot run as it is set up. The message tells the operator what to do. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}
