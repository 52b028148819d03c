// Who may see and do what, written from PCP §5 and §7 and as plainly as can be. It shares no code
// with Holdall.

const ROLES = {
  viewer: ['read'],
  contributor: ['read', 'propose'],
  editor: ['read', 'propose', 'write'],
  reviewer: ['read', 'propose', 'write', 'review'],
};
const LEVELS = { read: ROLES.viewer, propose: ROLES.contributor, write: ROLES.reviewer };

export const OWNER = 'human:owner';

export class Model {
  /** id → active, suspended or removed */
  members = new Map([[OWNER, 'active']]);
  /** name → (principal → role) */
  buckets = new Map([['default', new Map([[OWNER, 'reviewer']])]]);
  /** "agent human" */
  delegations = new Set();
  /** { principal, human, scopes, levels, needsReview, ended } */
  grants = [];
  /** { id, path, bucket, sensitive, word, state, changes } */
  pages = [];
  /** { revision, page, bucket, word, by, isNew, base, state } */
  proposals = [];

  works({ principal, human, ended }) {
    return (
      !ended && [principal, human ?? principal].every((id) => this.members.get(id) === 'active')
    );
  }

  may(grant, right, bucket) {
    const has = (scope) => grant.scopes.includes(scope);
    const scopeAllows = {
      read: has('memory:read'),
      propose: has('memory:propose') || has('memory:write'),
      write: has('memory:write') && !grant.needsReview,
      review: has('memory:review') && has('memory:read') && !grant.needsReview,
    };
    const roleAllows = (id) => ROLES[this.buckets.get(bucket)?.get(id)]?.includes(right) ?? false;
    const levelAllows = !grant.levels || (LEVELS[grant.levels[bucket]]?.includes(right) ?? false);
    return (
      scopeAllows[right] &&
      levelAllows &&
      [grant.principal, grant.human ?? grant.principal].every(roleAllows)
    );
  }

  knows(grant, bucket) {
    return ROLES.reviewer.some((right) => this.may(grant, right, bucket));
  }

  /** Whatever its review state. */
  reaches(grant, { bucket, sensitive }) {
    return (
      this.may(grant, 'read', bucket) &&
      (!sensitive || grant.scopes.includes('memory.sensitive:read'))
    );
  }

  sees(grant, page) {
    return page.state === 'approved' && this.reaches(grant, page);
  }

  seesProposal(grant, { page, bucket, by }) {
    const isOwn = grant.human
      ? by.principal === grant.principal && by.human === grant.human
      : (by.human ?? by.principal) === grant.principal;
    const mayBeShown = isOwn || this.may(grant, 'review', bucket);
    return (
      page.state !== 'deleted' &&
      this.reaches(grant, page) &&
      this.may(grant, 'read', bucket) &&
      mayBeShown
    );
  }

  /** PCP lets a controller's own grant read the whole access log. */
  readsWholeLog({ principal, levels }) {
    return principal === OWNER && !levels;
  }

  /** applied, proposed, or the code of the refusal. `page` is absent for a new one. */
  outcomeOfWrite(grant, bucket, page) {
    if (!grant.scopes.some((scope) => scope === 'memory:write' || scope === 'memory:propose')) {
      return 'forbidden';
    }
    if (page && !this.sees(grant, page)) {
      return 'conflict';
    }
    if (!this.may(grant, 'propose', bucket)) {
      return this.knows(grant, bucket) || bucket === 'default' ? 'forbidden' : 'not_found';
    }
    if (page?.sensitive && !grant.scopes.includes('memory.sensitive:write')) {
      return 'forbidden';
    }
    return this.may(grant, 'write', bucket) ? 'applied' : 'proposed';
  }

  endGrants(isAffected) {
    for (const grant of this.grants.filter(isAffected)) {
      grant.ended = true;
    }
  }
}
