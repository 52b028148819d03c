// A tool's rule is a function, so what it needs is found by trying callers on it.
import { standardScopes, withImplied } from '#dist/pcp/scopes.js';
import { code } from './markdown.js';

/** The profile tools take the scope of any document, for which `*` stands. */
const SCOPES = standardScopes('personal').map((scope) => scope.replace('.core:', '.*:'));

/** No tool needs more at once. One that did would be an error below. */
const MOST_SCOPES = 3;

/** Each condition, and how a caller differs who does not meet it. */
const CONDITIONS = {
  'a context with buckets': { features: ['review'] },
  'a context with review': { features: ['partitions'] },
  "the context's controller": { principal: 'human:member' },
  'all buckets': { grant: { partitions: [] } },
  'changes without review': { grant: { needsReview: true } },
};

function callerWith(scopes, differences = {}) {
  const { features = ['partitions', 'review'], principal = 'human:owner', grant } = differences;
  const held = withImplied(scopes);
  return {
    context: { kind: 'personal', controller: 'human:owner', features },
    principal,
    grant: { ...grant },
    scopes: { has: (scope) => held.has(scope), some: (test) => [...held].some(test) },
  };
}

function setsOf(size, scopes = SCOPES) {
  if (size === 0) {
    return [[]];
  }
  return scopes.flatMap((first, index) =>
    setsOf(size - 1, scopes.slice(index + 1)).map((rest) => [first, ...rest]),
  );
}

function smallestSets({ action, admit }) {
  for (let size = 0; size <= MOST_SCOPES; size += 1) {
    const admitted = setsOf(size).filter((scopes) => !admit(callerWith(scopes)));
    if (admitted.length > 0) {
      return admitted;
    }
  }
  throw new Error(`No ${MOST_SCOPES} scopes admit a caller to ${action}.`);
}

export function needsOf(operation) {
  const sets = smallestSets(operation);
  const always = sets[0].filter((scope) => sets.every((set) => set.includes(scope)));
  const choices = sets.map((set) => set.filter((scope) => !always.includes(scope)));
  const conditions = Object.keys(CONDITIONS).filter((condition) =>
    sets.every((scopes) => operation.admit(callerWith(scopes, CONDITIONS[condition]))),
  );
  const needs = [
    ...always.map(code),
    choices.map((set) => set.map(code).join(' with ')).join(' or '),
    ...conditions,
  ];
  return needs.filter(Boolean).join('; ') || 'any grant';
}
