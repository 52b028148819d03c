ERA-01:
  tests:
    - file: test/portability/erasure.test.js
      name: "leaves nothing of a subject that the master key could recover, wherever it stood"
    - file: test/import/archives.test.js
      name: "erases the original with any part of a long document that came in an archive"
    - file: test/portability/erasure.test.js
      name: "erases what a former member wrote, in their private bucket too, and no other context's"
    - file: test/portability/context-erasure.test.js
      name: "ends a further one, with its keys and grants, and no other"
    - file: test/portability/context-erasure.test.js
      name: "needs no secret, and shreds every copy of the keys"
  reading: >-
    Erasing the host's first context leaves a new, empty one at its address. A grant that cannot
    read every page erases only among those that it can, and the result says so.

ERA-02:
  tests:
    - file: test/portability/erasure.test.js
      name: "takes the subject %j to be in %j: %s"
  docs:
    - docs/erasure.md#what-a-subject-matches

ERA-03:
  tests:
    - file: test/portability/erasure.test.js
      name: "deletes nothing when its audit entry cannot be written"

ERA-04:
  tests:
    - file: test/portability/erasure.test.js
      name: "leaves nothing of a subject that the master key could recover, wherever it stood"
    - file: test/portability/erasure.test.js
      name: "reports what it could not remove or read, and the backups that were declared"
    - file: test/portability/context-erasure.test.js
      name: "says by when each store is clear, once the operator has declared that"
  reading: >-
    A pending store has a due_by only where the operator has set HOLDALL_BACKUP_DAYS. Holdall cannot
    know when PostgreSQL recycles its log.

ERA-05:
  tests:
    - file: test/portability/export.test.js
      name: "holds all that the context does, and nothing deleted, expired or secret"
    - file: test/restore/round-trip.test.js
      name: "is byte-identical after going from SQLite to PostgreSQL and back"
    - file: test/portability/erasure.test.js
      name: "reports what it could not remove or read, and the backups that were declared"

ERA-06:
  tests:
    - file: test/import/archives.test.js
      name: "brings nothing erased back from an older archive, in any mode"

ERA-07:
  tests:
    - file: test/portability/export.test.js
      name: "holds all that the context does, and nothing deleted, expired or secret"
    - file: test/memory/write.test.js
      name: "returns nothing of an expired page, and frees its path"
    - file: test/memory/history.test.js
      name: "B18: deletes the one page that search found, and brings it back"

ERA-08:
  tests:
    - file: test/portability/erasure.test.js
      name: "sweeps expired pages and the old bin, but not what was derived from them"
  docs:
    - docs/erasure.md#retention
