import type { AuditEntry } from '../pcp/audit-entry.ts';
import { PcpError } from '../pcp/errors.ts';
import { MINUTE } from '../pcp/time.ts';
import type { ContextBinding } from '../store/context/binding.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { ContextSnapshot, Store } from '../store/store.ts';
import { AuditTrail } from './audit-trail.ts';
import { bindingOf, type Caller, mayReachWholeContext, narrowed } from './caller.ts';
import type { Call, Operation } from './operation.ts';
import { type Oversight, stopIfCancelled } from './progress.ts';

export type Audited = Pick<Operation, 'action' | 'categories' | 'channel' | 'reachesWholeContext'>;

/** A `Call` that ends in exactly one audit entry of its own, whatever becomes of it. */
export class AuditedCall implements Call {
  readonly records: ContextRecords;
  readonly trail: AuditTrail;
  readonly signal: Oversight['signal'];
  readonly progress: Oversight['progress'];
  readonly #binding: ContextBinding;
  #committed = false;

  constructor(
    private readonly store: Store,
    readonly caller: Caller,
    operation: Audited,
    readonly now: number,
    oversight?: Oversight,
  ) {
    this.signal = oversight?.signal;
    this.progress = oversight?.progress;
    this.#binding = bindingOf(caller, now);
    if (operation.reachesWholeContext && mayReachWholeContext(caller)) {
      this.#binding.visibility.everything = true;
    }
    this.records = store.context(this.#binding);
    const channel = operation.channel ?? caller.channel;
    this.trail = new AuditTrail(
      { ...caller, channel },
      operation.action,
      now,
      operation.categories,
    );
  }

  step<T>(work: (records: ContextRecords) => Promise<T>): Promise<T> {
    return this.store.writeContext(this.#binding, (records) => {
      stopIfCancelled(this);
      return work(records);
    });
  }

  async commit<T>(work: (records: ContextRecords) => Promise<T>): Promise<T> {
    const result = await this.step(async (records) => {
      const value = await work(records);
      await this.#audit(records, 'ok');
      return value;
    });
    this.#committed = true;
    return result;
  }

  async announce(action: string): Promise<string> {
    const entry = { ...this.trail.toEntry('ok'), action };
    await this.step(({ audit }) => audit.append(entry));
    return entry.id;
  }

  async alone<T>(job: string, busy: string, work: () => Promise<T>): Promise<T> {
    const name = `${this.caller.context.id} ${job}`;
    const done = await this.store.underLease(name, async () => ({ result: await work() }));
    if (!done) {
      throw new PcpError('conflict', busy);
    }
    return done.result;
  }

  snapshot(): Promise<ContextSnapshot> {
    return this.store.snapshot(this.#binding);
  }

  within(other: Caller): Call {
    const { store, now, trail, signal, progress } = this;
    const caller = narrowed(this.caller, other);
    const binding = bindingOf(caller, now);
    const refuse = () => {
      throw new Error('a narrowed call only reads');
    };
    const writing = {
      commit: refuse,
      step: refuse,
      announce: refuse,
      alone: refuse,
      within: refuse,
    };
    const reading = { records: store.context(binding), snapshot: () => store.snapshot(binding) };
    return { caller, now, trail, signal, progress, ...reading, ...writing };
  }

  /** Audits a read or a failure, in a transaction of its own that no rollback can reach. */
  async finish(outcome: AuditEntry['outcome']): Promise<void> {
    if (!this.#committed) {
      await this.store.appendToContext(this.#binding, (records) => this.#audit(records, outcome));
    }
  }

  async #audit(records: ContextRecords, outcome: AuditEntry['outcome']): Promise<void> {
    await records.audit.append(this.trail.toEntry(outcome));
    // "Last used" is kept to the minute, which spares most calls a write.
    const grant = this.caller.channel === 'mcp' ? this.caller.grant : this.caller.managementToken;
    if (grant && this.now - (grant.lastUsedAt ?? 0) >= MINUTE) {
      await records.grants.markUsed(grant);
    }
  }
}
