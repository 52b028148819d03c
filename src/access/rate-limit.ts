// Not the package's index, which loads a limiter for each of a dozen databases.
import RateLimiterMemory from 'rate-limiter-flexible/lib/RateLimiterMemory.js';
import RateLimiterRes from 'rate-limiter-flexible/lib/RateLimiterRes.js';
import { SECOND } from '../pcp/time.ts';

/** Counts uses of `key`, by default one. Gives the seconds to wait when they are too many. */
export type RateLimit = (key: string, count?: number) => Promise<number | undefined>;

/** Nodes know a limit by its `name`, so each needs its own. */
export type RateLimits = (name: string, uses: number, perSeconds: number) => RateLimit;

export const unlimited: RateLimits = () => async () => undefined;

export const limitInMemory: RateLimits = (_name, uses, perSeconds) => {
  const limiter = new RateLimiterMemory({ points: uses, duration: perSeconds });
  return async (key, count = 1) => {
    try {
      await limiter.consume(key, count);
      return undefined;
    } catch (refusal) {
      if (refusal instanceof RateLimiterRes) {
        return Math.max(1, Math.ceil(refusal.msBeforeNext / SECOND));
      }
      throw refusal;
    }
  };
};
