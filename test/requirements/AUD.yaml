AUD-01:
  tests:
    - file: test/people/tokens.test.js
      name: "are named, scoped, expiring, shown once, and revoked from the next request on"
    - file: test/portability/held-exports.test.js
      name: "needs its scope, and ends a link when the grant is narrowed or revoked"
  docs:
    - docs/authorization.md#changing-a-grant

AUD-02:
  tests:
    - file: test/people/audit.test.js
      name: "lists every call newest first, by each filter, and without content"
    - file: test/people/audit.test.js
      name: "the default grant cannot read the log"
    - file: test/people/audit.test.js
      name: "logs each change of members, buckets, grants, reviews and keys, as PCP shapes it"

AUD-03:
  tests:
    - file: test/people/audit.test.js
      name: "logs each change of members, buckets, grants, reviews and keys, as PCP shapes it"
    - file: test/portability/export.test.js
      name: "holds all that the context does, and nothing deleted, expired or secret"

AUD-04:
  tests:
    - file: test/mcp/tools.test.js
      name: "audits every call, however it ends, with nothing that the caller wrote"
    - file: test/people/audit.test.js
      name: "lists every call newest first, by each filter, and without content"
    - file: test/promises/canary.test.js
      name: "is nowhere in the stored bytes or the logs, and neither is a token"

AUD-05:
  tests:
    - file: test/mcp/tools.test.js
      name: "audits every call, however it ends, with nothing that the caller wrote"
    - file: test/people/audit.test.js
      name: "logs each change of members, buckets, grants, reviews and keys, as PCP shapes it"
    - file: test/store/sealing.test.js
      name: "stores no write whose audit entry cannot be stored, and answers no read"
  reading: >-
    Messages beyond twice a grant's rate limit get 429 unread, and so have no entry. Nor has one that
    MCP itself rejects, such as a call whose arguments are no object. On SQLite a
    read's entry is committed before the answer, but only changes wait for the disk.

AUD-06:
  tests:
    - file: test/people/audit.test.js
      name: "drops from a member's entries the buckets, categories and ids that they have lost"
    - file: test/people/audit.test.js
      name: "another principal sees only its own entries, less what it may no longer read"
