import { z } from 'zod';
import { type Caller, visibilityOf } from '../../access/caller.ts';
import { anyone, defineOperation } from '../../access/operation.ts';
import type { Host } from '../../host/host.ts';
import { PcpError } from '../../pcp/errors.ts';
import { MINUTE, SECOND } from '../../pcp/time.ts';
import { Chore } from '../../search/chore.ts';
import type { Authenticate } from '../requests.ts';
import { Quota } from './quota.ts';
import { fingerprintOf, isInChangeLog, type Topic } from './topics.ts';

const INTERVAL = SECOND;

/** Any write makes every watch look at all its pages, so the sum over a grant is what costs. */
const resources = new Quota(200, 'watched resources');

export interface Audience {
  notify(topic: Topic): void;
  /** The grant or its token has ended. */
  end(): void;
}

/** That something changed is itself news about the person, so telling it is audited. */
const announce = defineOperation({
  action: 'subscription.notify',
  input: z.custom<Topic[]>(),
  output: z.void(),
  admit: anyone,
  categories: [],
  async run(call, topics) {
    if (topics.some(isInChangeLog)) {
      call.trail.category('memory');
    }
    call.trail.count({ returned: topics.length });
  },
});

/**
 * Tells one subscriber what has changed in its own view. It authenticates afresh and asks the
 * database each time, so it hears of every process's writes and never outlives its grant.
 */
export class Watch {
  readonly #seen = new Map<string, { topic: Topic; fingerprint: string }>();
  readonly #chore: Chore;
  #grantId: string | undefined;
  #standing = '';
  #isStopped = false;

  constructor(
    private readonly host: Host,
    private readonly authenticate: Authenticate,
  ) {
    this.#chore = new Chore((err) => host.log.warn({ err }, 'cannot look for changes'));
  }

  get topics(): Topic[] {
    return [...this.#seen.values()].map(({ topic }) => topic);
  }

  /** Changes count from here on. */
  add(caller: Caller, topics: readonly Topic[]): Promise<void> {
    return this.#chore.run(async () => {
      this.#grantId = caller.grant?.id;
      this.#holdPlaces([...this.topics, ...topics]);
      for (const topic of topics.filter((candidate) => !this.#seen.has(keyOf(candidate)))) {
        this.#seen.set(keyOf(topic), { topic, fingerprint: await this.#look(caller, topic) });
        // `caller` may be older than the last check.
        this.#standing = '';
      }
    });
  }

  remove(topic: Topic): Promise<void> {
    return this.#chore.run(async () => {
      this.#seen.delete(keyOf(topic));
      this.#holdPlaces(this.topics);
    });
  }

  start(audience: Audience): void {
    this.#chore.schedule(INTERVAL, async () => {
      if (!this.#isStopped) {
        this.start(audience);
        await this.#check(audience);
      }
    });
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    resources.release(this);
    return this.#chore.stop();
  }

  #holdPlaces(topics: Topic[]): void {
    if (!this.#isStopped) {
      const uris = topics.flatMap((topic) => ('uri' in topic ? [topic.uri] : []));
      resources.hold(this, this.#grantId, new Set(uris).size);
    }
  }

  async #check(audience: Audience): Promise<void> {
    let caller: Caller;
    try {
      caller = await this.authenticate();
    } catch (error) {
      if (!(error instanceof PcpError && error.code === 'forbidden')) {
        throw error;
      }
      void this.stop();
      return audience.end();
    }

    // What changes meanwhile is told once the lock is lifted.
    if (caller.keys.lockedBecause) {
      return;
    }

    const standing = this.#standingOf(caller);
    const changes = [];
    for (const seen of this.#seen.values()) {
      if (standing !== this.#standing || !isInChangeLog(seen.topic)) {
        const fingerprint = await this.#look(caller, seen.topic);
        if (fingerprint !== seen.fingerprint) {
          changes.push({ seen, fingerprint });
        }
      }
    }

    if (changes.length > 0 && !this.#isStopped) {
      await this.host.runner.run(
        caller,
        announce,
        changes.map(({ seen }) => seen.topic),
      );
      for (const { seen, fingerprint } of changes) {
        seen.fingerprint = fingerprint;
        audience.notify(seen.topic);
      }
    }
    this.#standing = standing;
  }

  /** While this stays the same, so do the caller's pages. The minute is for pages that expire. */
  #standingOf(caller: Caller): string {
    const { epoch, lastChange } = caller.context;
    const minute = Math.floor(this.host.clock() / MINUTE);
    return JSON.stringify([epoch, lastChange, minute, visibilityOf(caller), caller.grant?.scopes]);
  }

  #look(caller: Caller, topic: Topic): Promise<string> {
    return this.host.runner.glance(caller, (call, services) =>
      fingerprintOf(call, services, topic),
    );
  }
}

function keyOf(topic: Topic): string {
  return topic.kind === 'resource_updated' ? `uri ${topic.uri}` : topic.kind;
}
