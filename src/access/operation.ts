import type { z } from 'zod';
import { PcpError } from '../pcp/errors.ts';
import type { Feature } from '../pcp/names.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { ContextSnapshot } from '../store/store.ts';
import type { AuditTrail } from './audit-trail.ts';
import { type Caller, isController, lacksScopes } from './caller.ts';
import type { Oversight } from './progress.ts';

/** One run of an operation. */
export interface Call extends Oversight {
  readonly caller: Caller;
  readonly now: number;
  /** The context's data as this caller may see it, for reading. */
  readonly records: ContextRecords;
  readonly trail: AuditTrail;
  /**
   * Runs `work` under the context's lock and commits it together with the audit entry, so neither
   * exists without the other. Call it last. `work` must await nothing but the records it is given.
   * A call that is cancelled before `work` starts changes nothing; after that, it runs to its end.
   */
  commit<T>(work: (records: ContextRecords) => Promise<T>): Promise<T>;
  /**
   * As `commit`, but without the audit entry: one short part of work that is too long for one
   * transaction. Such work starts with `announce`, so that it is on record even if it is cut off.
   */
  step<T>(work: (records: ContextRecords) => Promise<T>): Promise<T>;
  /** Commits an entry of its own for what the trail holds so far, and gives its id. */
  announce(action: string): Promise<string>;
  /** For long work that no two calls, on any node, should do at once. The second is told `busy`. */
  alone<T>(job: string, busy: string, work: () => Promise<T>): Promise<T>;
  /** As `records`, for a long read that must see one state. */
  snapshot(): Promise<ContextSnapshot>;
  /** This call, still audited as its caller's, reading only what `other` can read too. */
  within(other: Caller): Call;
}

/**
 * Gives the refusal for a caller who cannot run an operation whatever the arguments (PCP §3.5).
 * It sees the unchecked input only to name the scope that would suit this call.
 */
export type Admit = (caller: Caller, rawInput?: unknown) => PcpError | undefined;

/** Something that a caller can do, defined once for every door. */
export interface Operation<Input = unknown, Output = unknown, Services = unknown, Sent = unknown> {
  /** The audit log's name for it: a tool's name, or `noun.verb`. */
  action: string;
  /** `Sent` is what a caller gives, and `Input` what that becomes with its defaults. */
  input: z.ZodType<Input, Sent>;
  output: z.ZodType<Output>;
  admit: Admit;
  /** The audit log's channel, where it is not the door's. */
  channel?: 'import' | 'export';
  /** Lifts the access lists for a controller who may read sensitive pages. Others keep their view. */
  reachesWholeContext?: boolean;
  /** Set where it needs only metadata, and so may run without the context's keys (PCP §9.1.5). */
  worksLocked?: boolean;
  /** Set where it can delete copies of the keys, which must then not linger in the database's log. */
  endsKeyCopies?: boolean;
  /** The audit categories that every run touches. A run adds others through `call.trail`. */
  categories: readonly string[];
  run(call: Call, input: Input, services: Services): Promise<NoInfer<Output>>;
}

export function defineOperation<Input, Output, Services = unknown, Sent = unknown>(
  operation: Operation<Input, Output, Services, Sent>,
): Operation<Input, Output, Services, Sent> {
  return operation;
}

export const anyone: Admit = () => undefined;

export function withScopes(...scopes: string[]): Admit {
  return (caller) =>
    scopes.every((scope) => caller.scopes.has(scope)) ? undefined : lacksScopes(scopes);
}

/** For an operation that exists only where a context declares a feature (PCP §1.4). */
export function withFeature(feature: Feature, admit: Admit): Admit {
  return (caller, rawInput) =>
    caller.context.features.includes(feature)
      ? admit(caller, rawInput)
      : new PcpError('unsupported', `this context does not use ${feature}`);
}

/** Management is for people acting directly: no client's grant reaches it. */
export const inPerson: Admit = (caller) =>
  caller.grant ? new PcpError('forbidden', 'a client cannot do this on your behalf') : undefined;

export const controllerInPerson: Admit = (caller) =>
  isController(caller)
    ? inPerson(caller)
    : new PcpError('forbidden', "only the context's controller can do this");

/** For what makes or changes a way to sign in: a leaked management token must end with its date. */
export function withoutToken(admit: Admit): Admit {
  return (caller, rawInput) =>
    caller.managementToken
      ? new PcpError(
          'forbidden',
          'a management token cannot do this; sign in, or use the command line',
        )
      : admit(caller, rawInput);
}
