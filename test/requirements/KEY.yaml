KEY-01:
  tests:
    - file: test/custody/rotation.test.js
      name: "converts in steps that can each be the last, and declares it only after all"
  docs:
    - docs/security.md#what-stays-readable-in-the-database

KEY-02:
  tests:
    - file: test/http/discovery.test.js
      name: 'describes the context under "%s", in agreement with its metadata'
  docs:
    - docs/security.md#security

KEY-03:
  tests:
    - file: test/custody/rotation.test.js
      name: "converts in steps that can each be the last, and declares it only after all"
    - file: test/custody/grants.test.js
      name: "nobody who has not unlocked can make a token, and one without a copy gets 401"
  docs:
    - docs/keys.md#how-it-works
  reading: >-
    Each secret has a key pair, and the context's keys are sealed to its public half. An export's
    link is such a secret, for 15 minutes.

KEY-04:
  tests:
    - file: test/custody/traces.test.js
      name: "leaves no text and no token in the server's heap or the model's"
  docs:
    - docs/security.md#user-custody

KEY-05:
  tests:
    - file: test/custody/traces.test.js
      name: "recovers no text, path or embedding"
  docs:
    - docs/security.md#old-copies
  reading: >-
    After a conversion, earlier backups and PostgreSQL's log still hold what the master key opens,
    until the operator retires them.

KEY-06:
  tests:
    - file: test/custody/traces.test.js
      name: "recovers no text, path or embedding"
  docs:
    - docs/security.md#what-digests-reveal

KEY-07:
  tests:
    - file: test/mcp/tools.test.js
      name: "audits every call, however it ends, with nothing that the caller wrote"
    - file: test/connections/management.test.js
      name: "logs a listing of tools that opens their settings, under user custody"
  docs:
    - docs/security.md#user-custody
  reading: >-
    A subscription is one request. It is logged when it opens and when it notifies, and not for each
    look that it takes.

KEY-08:
  tests:
    - file: test/custody/grants.test.js
      name: "a revoked token opens nothing, and its copy is gone from the stored bytes"
    - file: test/custody/secrets.test.js
      name: "gives a member the keys by a link for them alone, and takes them at removal"

KEY-09:
  not_applicable: >-
    Holdall does not offer device custody, and never declares it.

KEY-10:
  tests:
    - file: test/custody/grants.test.js
      name: "nobody who has not unlocked can make a token, and one without a copy gets 401"
    - file: test/custody/grants.test.js
      name: "a lock stops content for every grant and browser, and leaves metadata"

KEY-11:
  not_applicable: >-
    There is no escrow, and no recovery of keys but by a principal’s own recovery key.

KEY-12:
  tests:
    - file: test/custody/secrets.test.js
      name: "converts in the browser, unlocks for one sign-in, and replaces both secrets"
    - file: test/custody/secrets.test.js
      name: "gives a member the keys by a link for them alone, and takes them at removal"
  docs:
    - docs/keys.md#commands
  reading: >-
    A rotation replaces the content and health keys. The digest key stays for the life of the
    context.

KEY-13:
  tests:
    - file: test/custody/traces.test.js
      name: "recovers no text, path or embedding"
    - file: test/portability/omissions.test.js
      name: "is all content when the keys are lost, and the members and logs remain"
  docs:
    - docs/keys.md#holding-your-own-keys

KEY-14:
  tests:
    - file: test/custody/portability.test.js
      name: "lasts through a rotation, waits out a lock, and loses its keys with the grant"
    - file: test/custody/rotation.test.js
      name: "converts in steps that can each be the last, and declares it only after all"
  docs:
    - docs/keys.md#exports

KEY-15:
  docs:
    - docs/security.md#what-it-does-not-protect-against
