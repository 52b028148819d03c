EXP-01:
  tests:
    - file: test/portability/held-exports.test.js
      name: "holds the last three exports for a day, for the controller to fetch or delete"
    - file: test/portability/export.test.js
      name: "writes a private file or a folder by command, and replaces nothing unasked"
    - file: test/portability/omissions.test.js
      name: "is all content when the keys are lost, and the members and logs remain"

EXP-02:
  tests:
    - file: test/portability/omissions.test.js
      name: "is declared by category, and the same whether or not a page is hidden"
    - file: test/portability/held-exports.test.js
      name: "gives a narrowed grant what it can read, and no word of the rest"
  reading: >-
    For pages and receipts, omitted follows the request's limits, so memory, memory.sensitive or
    erasure may be listed though there is none. Listing only what exists (§8.3 item 7) would reveal
    hidden pages (§8.1 item 3).

EXP-03:
  tests:
    - file: test/portability/held-exports.test.js
      name: "gives a full archive at a link that ends, and holds it sealed"
    - file: test/portability/held-exports.test.js
      name: "is dropped by an erasure, also while it is being written"
    - file: test/portability/held-exports.test.js
      name: "holds the last three exports for a day, for the controller to fetch or delete"

EXP-04:
  tests:
    - file: test/portability/export.test.js
      name: "holds all that the context does, and nothing deleted, expired or secret"

EXP-05:
  tests:
    - file: test/portability/export.test.js
      name: "fails whole when its %s cannot be saved"
    - file: test/portability/export.test.js
      name: "holds all that the context does, and nothing deleted, expired or secret"

EXP-06:
  tests:
    - file: test/restore/round-trip.test.js
      name: "is byte-identical after going from SQLite to PostgreSQL and back"
    - file: test/portability/export.test.js
      name: "holds all that the context does, and nothing deleted, expired or secret"
    - file: test/portability/export.test.js
      name: "escapes in frontmatter the characters that a strict YAML reader refuses or changes"

EXP-07:
  tests:
    - file: test/portability/export.test.js
      name: "spells out a sensitivity that was a default, and lists everybody whom a file names"

EXP-08:
  tests:
    - file: test/portability/export.test.js
      name: "spells out a sensitivity that was a default, and lists everybody whom a file names"
    - file: test/restore/round-trip.test.js
      name: "is byte-identical after going from SQLite to PostgreSQL and back"

EXP-09:
  tests:
    - file: test/portability/export.test.js
      name: "holds all that the context does, and nothing deleted, expired or secret"
    - file: test/connections/management.test.js
      name: "are exported as configuration, and no restore turns them on"

EXP-10:
  tests:
    - file: test/portability/export.test.js
      name: "holds all that the context does, and nothing deleted, expired or secret"
    - file: test/restore/round-trip.test.js
      name: "is byte-identical after going from SQLite to PostgreSQL and back"
    - file: test/portability/export.test.js
      name: "declares a damaged page, and keeps the rest"
    - file: test/restore/refusals.test.js
      name: "refuses unsafe, damaged and invalid archives by their cause, with nothing written"

EXP-11:
  tests:
    - file: test/portability/export.test.js
      name: "encrypts the whole archive or the health profile to every recipient"

EXP-12:
  tests:
    - file: test/custody/portability.test.js
      name: "lasts through a rotation, waits out a lock, and loses its keys with the grant"
    - file: test/portability/omissions.test.js
      name: "exports by command without the keys, and warns with them that the file is plain text"
  reading: >-
    The tool and the API always encrypt. The command writes to the controller's own disk: without a
    key it warns, asks at a terminal, and takes that as the request for plaintext.

EXP-13:
  tests:
    - file: test/portability/held-exports.test.js
      name: "carries an uploaded original, though not for a grant that reads only its text"
    - file: test/connections/management.test.js
      name: "are exported as configuration, and no restore turns them on"
  docs:
    - docs/export.md#the-holdallfiles-extension
  reading: >-
    The layout of holdall.files is described in our manual, and is not registered in PCP's
    repository.

EXP-14:
  tests:
    - file: test/portability/export.test.js
      name: "spells out a sensitivity that was a default, and lists everybody whom a file names"
    - file: test/restore/refusals.test.js
      name: "refuses unsafe, damaged and invalid archives by their cause, with nothing written"

EXP-15:
  tests:
    - file: test/portability/export.test.js
      name: "holds all that the context does, and nothing deleted, expired or secret"
    - file: test/restore/round-trip.test.js
      name: "is byte-identical after going from SQLite to PostgreSQL and back"

EXP-16:
  tests:
    - file: test/portability/export.test.js
      name: "encrypts the whole archive or the health profile to every recipient"
