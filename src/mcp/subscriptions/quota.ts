import { PcpError } from '../../pcp/errors.ts';

type GrantId = string | undefined;

/** How much of something each grant may hold at once in this process. */
export class Quota {
  readonly #shares = new Map<object, { grantId: GrantId; count: number }>();

  constructor(
    private readonly most: number,
    private readonly what: string,
  ) {}

  /** Sets the holder's share, or throws and leaves it as it was. */
  hold(holder: object, grantId: GrantId, count: number): void {
    let total = count;
    for (const [other, share] of this.#shares) {
      if (other !== holder && share.grantId === grantId) {
        total += share.count;
      }
    }
    if (total > this.most) {
      throw this.refusal();
    }
    this.#shares.set(holder, { grantId, count });
  }

  refusal(): PcpError {
    const limit = `a grant holds at most ${this.most} ${this.what}; give one up first`;
    return new PcpError('rate_limited', limit);
  }

  release(holder: object): void {
    this.#shares.delete(holder);
  }
}
