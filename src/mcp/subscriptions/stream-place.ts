import type { Host } from '../../host/host.ts';
import { SECOND } from '../../pcp/time.ts';
import { Chore } from '../../search/chore.ts';
import type { HeldPlace } from '../../store/host/held-places.ts';
import { Quota } from './quota.ts';

const MAX_STREAMS = 32;
/** For so long, the streams of a node that has died still count. */
const LIFETIME = 30 * SECOND;

const streams = new Quota(MAX_STREAMS, 'subscriptions');

/** One stream's place among those of its grant: in this process and, on PostgreSQL, on all nodes. */
export class StreamPlace {
  readonly #chore: Chore;
  #shared: HeldPlace | undefined;
  #isReleased = false;

  constructor(private readonly host: Host) {
    this.#chore = new Chore((err) => host.log.warn({ err }, "cannot renew a subscription's place"));
  }

  /** Throws if the grant has none left. */
  async take(grantId: string | undefined): Promise<void> {
    streams.hold(this, grantId, 1);
    if (grantId && this.host.store.isShared) {
      await this.#renew(grantId);
      if (!this.#shared) {
        throw streams.refusal();
      }
      this.#keepRenewing(grantId);
    }
  }

  async release(): Promise<void> {
    this.#isReleased = true;
    streams.release(this);
    await this.#chore.stop();
    const shared = this.#shared;
    this.#shared = undefined;
    if (shared) {
      // If the database is out of reach, the place runs out by itself.
      await this.host.store.host.heldPlaces.giveBack(shared).catch(() => {});
    }
  }

  /** A stream that has lost its place, as in an outage, goes on, and takes the next that is free. */
  #keepRenewing(grantId: string): void {
    this.#chore.schedule(LIFETIME / 3, async () => {
      if (!this.#isReleased) {
        this.#keepRenewing(grantId);
        await this.#renew(grantId);
      }
    });
  }

  async #renew(grantId: string): Promise<void> {
    const { heldPlaces } = this.host.store.host;
    const now = this.host.clock();
    const until = now + LIFETIME;
    const kept = this.#shared && (await heldPlaces.prolong(this.#shared, until));
    this.#shared = kept ?? (await heldPlaces.take(`stream ${grantId}`, MAX_STREAMS, now, until));
  }
}
