import { type ErrorCode, PcpError } from '../pcp/errors.ts';
import { explainFullDisk } from '../pcp/full-disk.ts';
import { CALLS_PER_MINUTE, CALLS_WAITING } from '../pcp/limits.ts';
import type { Clock } from '../pcp/time.ts';
import { validate } from '../pcp/validation.ts';
import type { Store } from '../store/store.ts';
import { type Audited, AuditedCall } from './audited-call.ts';
import type { Caller } from './caller.ts';
import { forgetSoon, hasUserKeys } from './custody.ts';
import type { Log } from './log.ts';
import type { Call, Operation } from './operation.ts';
import { Cancelled, type Oversight } from './progress.ts';
import type { RateLimit, RateLimits } from './rate-limit.ts';
import { Turns } from './turns.ts';

export interface RunnerParts<Services> {
  store: Store;
  clock: Clock;
  log: Log;
  rateLimits: RateLimits;
  /** For each grant. Its other calls wait. */
  callsAtOnce: number;
  /** Handed to every operation. The features define what they need of it. */
  services: Services;
  /** Work that needs a call's keys, and so must end with it. It must not fail. */
  endCall(call: Call, hasSucceeded: boolean): Promise<void>;
}

/** Hears how each call has ended, and when it began by the host's clock. */
export type CallObserver = (operation: Audited, outcome: 'ok' | ErrorCode, began: number) => void;

/** The one path from a door to the data, so that no door can skip a check or the access log. */
export class Runner<Services> {
  readonly #limitCalls: RateLimit;
  readonly #turns: Turns;
  /** For each grant, the audit of the last call that got no turn. */
  readonly #lastTurnedAway = new Map<string, Promise<void>>();
  observer: CallObserver | undefined;

  constructor(private readonly parts: RunnerParts<Services>) {
    this.#turns = new Turns(parts.callsAtOnce, CALLS_WAITING);
    this.#limitCalls = parts.rateLimits('calls', CALLS_PER_MINUTE, 60);
  }

  /** Resolves, or rejects with a `PcpError`, only after the call's audit entry is committed. */
  run<Input, Output>(
    caller: Caller,
    operation: Operation<Input, Output, Services>,
    rawInput: unknown,
    oversight?: Oversight,
  ): Promise<Output> {
    return this.#inTurn(caller, operation, () => this.#run(caller, operation, rawInput, oversight));
  }

  async #run<Input, Output>(
    caller: Caller,
    operation: Operation<Input, Output, Services>,
    rawInput: unknown,
    oversight?: Oversight,
  ): Promise<Output> {
    const { store, clock, services } = this.parts;
    const call = new AuditedCall(store, caller, operation, clock(), oversight);
    let hasSucceeded = false;
    try {
      await this.#checkRate(caller);
      const refusal = operation.admit(caller, rawInput);
      if (refusal) {
        throw refusal;
      }
      if (!operation.worksLocked) {
        caller.keys.requireUnlocked();
      }
      const output = await operation.run(call, validate(operation.input, rawInput), services);
      await call.finish('ok');
      if (operation.endsKeyCopies && hasUserKeys(caller.context)) {
        await store.emptyLog();
      }
      hasSucceeded = true;
      this.observer?.(operation, 'ok', call.now);
      return output;
    } catch (cause) {
      const error = this.#toPcpError(cause, operation.action);
      await this.#recordFailure(call, operation, error);
      throw error;
    } finally {
      await this.parts.endCall(call, hasSucceeded);
      forgetSoon(caller);
    }
  }

  /**
   * Looks at the caller's view without an audit entry, to tell whether it has changed or which tools
   * it has. An entry for each look would betray changes to hidden pages. No content may reach the caller.
   */
  glance<T>(caller: Caller, look: (call: Call, services: Services) => Promise<T>): Promise<T> {
    const { store, clock, services } = this.parts;
    const call = new AuditedCall(store, caller, { action: 'glance', categories: [] }, clock());
    return look(call, services).finally(() => forgetSoon(caller));
  }

  /** Audits a call that a door turns away before it can run. */
  refuse(caller: Caller, operation: Audited, error: PcpError): Promise<void> {
    return this.#inTurn(caller, operation, () => this.#recordRefusal(caller, operation, error));
  }

  /** Refreshing or revoking a token is on another channel, and so never waits behind its calls. */
  async #inTurn<T>(caller: Caller, operation: Audited, work: () => Promise<T>): Promise<T> {
    const grant = caller.channel === 'mcp' ? caller.grant : caller.managementToken;
    if (!grant) {
      return work();
    }
    await this.#turns.begin(grant.id)?.catch(async (error: PcpError) => {
      await this.#oneByOne(grant.id, () => this.#recordRefusal(caller, operation, error));
      throw error;
    });
    try {
      return await work();
    } finally {
      this.#turns.end(grant.id);
    }
  }

  /** All at once, the entries of a flood's refusals would take the connections that turns keep free. */
  async #oneByOne(grantId: string, record: () => Promise<void>): Promise<void> {
    const recorded = this.#lastTurnedAway.get(grantId)?.then(record) ?? record();
    this.#lastTurnedAway.set(grantId, recorded);
    await recorded;
    if (this.#lastTurnedAway.get(grantId) === recorded) {
      this.#lastTurnedAway.delete(grantId);
    }
  }

  #recordRefusal(caller: Caller, operation: Audited, error: PcpError): Promise<void> {
    const { store, clock } = this.parts;
    return this.#recordFailure(
      new AuditedCall(store, caller, operation, clock()),
      operation,
      error,
    );
  }

  async #recordFailure(call: AuditedCall, operation: Audited, error: PcpError): Promise<void> {
    try {
      await call.finish(error.code);
    } catch (err) {
      this.parts.log.error({ err }, 'cannot audit a failed call');
    }
    this.observer?.(operation, error.code, call.now);
  }

  async #checkRate({ grant }: Caller): Promise<void> {
    const wait = grant && (await this.#limitCalls(grant.id));
    if (wait) {
      const limit = `${CALLS_PER_MINUTE} calls a minute`;
      throw new PcpError('rate_limited', `more than ${limit}; try again in ${wait} seconds`);
    }
  }

  #toPcpError(cause: unknown, action: string): PcpError {
    if (cause instanceof Cancelled) {
      return cause;
    }
    if (!(cause instanceof PcpError) || cause.code === 'internal') {
      this.parts.log.error({ err: cause, action }, 'an operation failed');
    }
    if (cause instanceof PcpError) {
      return cause;
    }
    const code = cause instanceof Error && 'code' in cause ? ` (${cause.code})` : '';
    const message = `the server could not finish this call${code}; try again, or see its log`;
    return new PcpError('internal', explainFullDisk(cause) ?? message, { cause });
  }
}
