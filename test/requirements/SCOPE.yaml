SCOPE-01:
  tests:
    - file: test/people/scopes.test.js
      name: "lets no scope stand in for another, and gives no qualifier without its base"
    - file: test/people/scopes.test.js
      name: "lets memory:write propose, and memory:propose change nothing by itself"
    - file: test/profile/profile.test.js
      name: "each document is served only under its own scope"

SCOPE-02:
  tests:
    - file: test/people/scopes.test.js
      name: "returns a sensitive page from no read without its scope, and from each with it"
    - file: test/promises/non-interference.test.js
      name: "change nothing in what it gets, scores and cursors included"

SCOPE-03:
  tests:
    - file: test/people/scopes.test.js
      name: "states the default scopes on the consent screen and in the token, when none are asked for"
  reading: >-
    A personal or work context's default grant adds ext.page:write to the set that §7.2 recommends,
    so that an assistant can move, delete and restore pages.

SCOPE-04:
  tests:
    - file: test/people/members.test.js
      name: "have no rights until a bucket is shared, and no grant works while suspended"
    - file: test/people/buckets.test.js
      name: "lets a grant read, propose or write, bucket by bucket, and move only with both"
  reading: >-
    A personal context declares partitions once it has a second bucket, and a grant may be narrowed
    to some of its principal's partitions.

SCOPE-05:
  tests:
    - file: test/promises/non-interference.test.js
      name: "change nothing in what it gets, scores and cursors included"
  docs:
    - docs/architecture.md#rights

SCOPE-06:
  tests:
    - file: test/people/members.test.js
      name: "an agent acting for a person reads what both can, and writes as both"

SCOPE-07:
  tests:
    - file: test/people/members.test.js
      name: "an agent acting for a person reads what both can, and writes as both"
