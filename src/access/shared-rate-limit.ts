import { LRUCache } from 'lru-cache';
import { hashSecret } from '../keys/random.ts';
import { type Clock, SECOND } from '../pcp/time.ts';
import type { RateCounts } from '../store/host/rate-counts.ts';
import type { RateLimits } from './rate-limit.ts';

/** What one node knows of one key's count. */
interface Tally {
  /** The uses of all nodes when this one last reported. */
  shared: number;
  unreported: number;
  resetsAt: number;
  lastTurn: Promise<unknown>;
}

/**
 * Limits that all nodes count together. A node lets up to a hundredth of a limit pass before it
 * reports, so most calls cost no query, and limits under 100, as on guessing, are exact. It
 * remembers a refusal, so a flood costs no query either.
 */
export function limitTogether(counts: RateCounts, clock: Clock): RateLimits {
  const tallies = new LRUCache<string, Tally>({ max: 50_000 });

  return (name, most, perSeconds) => {
    const leeway = Math.floor(most / 100);

    async function spend(id: string, tally: Tally, count: number): Promise<number | undefined> {
      const now = clock();
      if (tally.resetsAt <= now) {
        Object.assign(tally, { shared: 0, unreported: 0, resetsAt: now + perSeconds * SECOND });
      }
      if (tally.shared <= most) {
        const uses = tally.unreported + count;
        if (uses <= leeway && tally.shared + uses <= most) {
          tally.unreported = uses;
        } else {
          // Hashed, since keys hold addresses and whatever a stranger has typed.
          const total = await counts.add(hashSecret(id), { uses, resetsAt: tally.resetsAt }, now);
          Object.assign(tally, { shared: total.uses, unreported: 0, resetsAt: total.resetsAt });
        }
      }
      return tally.shared > most ? Math.ceil((tally.resetsAt - now) / SECOND) : undefined;
    }

    return (key, count = 1) => {
      const id = `${name}/${key}`;
      const tally = tallies.get(id) ?? newTally();
      tallies.set(id, tally);
      // In turn, so that a burst neither slips past a report nor queues for one row.
      const turn = tally.lastTurn.then(() => spend(id, tally, count));
      tally.lastTurn = turn.catch(() => {});
      return turn;
    };
  };
}

function newTally(): Tally {
  return { shared: 0, unreported: 0, resetsAt: 0, lastTurn: Promise.resolve() };
}
