/** Ends a check that cannot go on. Its requirements are reported as not checked, for this reason. */
export class Unchecked extends Error {}

/** As `Unchecked`, where the server stopped answering. Such a run does not count as a success. */
export class Interrupted extends Unchecked {}

/** Ends a check of something optional that the server does not offer. */
export class Inapplicable extends Error {}

/** Passes on what a check cannot do without. */
export function needed<T>(value: T | undefined | null | false, reason: string): T {
  if (value === undefined || value === null || value === false) {
    throw new Unchecked(reason);
  }
  return value;
}
