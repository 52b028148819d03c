IMP-01:
  tests:
    - file: test/restore/refusals.test.js
      name: "refuses unsafe, damaged and invalid archives by their cause, with nothing written"

IMP-02:
  tests:
    - file: test/restore/refusals.test.js
      name: "refuses unsafe, damaged and invalid archives by their cause, with nothing written"
    - file: test/import/archives.test.js
      name: "writes nothing of an archive that fails a check, nor takes it for a folder of notes"
    - file: test/import/archives.test.js
      name: "warns of another controller and of more readers, and reports what it cannot take"
  reading: >-
    A wrapper folder, an operating system's litter and an unlisted manifest.signature.json are passed
    over, so that an archive can be unpacked and packed again. A leap second, or a member named
    __proto__, fails an archive that PCP's schemas accept.

IMP-03:
  tests:
    - file: test/restore/restore.test.js
      name: "refuses a context that is not empty, and anybody but its controller"
    - file: test/restore/restore.test.js
      name: "leaves nothing when it fails part way, and can be run again"
    - file: test/restore/refusals.test.js
      name: "refuses unsafe, damaged and invalid archives by their cause, with nothing written"
  reading: >-
    Empty also means no page in the bin and no other member, since the archive's would take their
    place.

IMP-04:
  tests:
    - file: test/restore/round-trip.test.js
      name: "is byte-identical after going from SQLite to PostgreSQL and back"
    - file: test/restore/restore.test.js
      name: "ends the grants of a context whose kind it changes, and restores none"
    - file: test/connections/management.test.js
      name: "are exported as configuration, and no restore turns them on"

IMP-05:
  tests:
    - file: test/import/archives.test.js
      name: "keeps an archive's bytes, dates and originals, and maps its buckets and authors"
    - file: test/import/engine.test.js
      name: "proposes pages and revisions in a team, and keeps members to their rights"
    - file: test/import/engine.test.js
      name: "skips, renames or replaces where a path is taken, each only once"
    - file: test/import/engine.test.js
      name: "never makes a sensitive page plain, and hides one that holds a credential"
    - file: test/import/engine.test.js
      name: "foretells an import in a dry run, and changes nothing the second time"
    - file: test/import/files.test.js
      name: "reads a date that has one meaning, and refuses one that has two"
    - file: test/import/archives.test.js
      name: "brings nothing erased back from an older archive, in any mode"
    - file: test/import/archives.test.js
      name: "keeps null under an x_ key through an import, a replacement and a revert"
  reading: >-
    An archive is checked whole first, but an import that is stopped keeps its pages. x_edited_by
    moves into x_import.fields, and so does an updated that is older than the page which it
    replaces. A page that still waits for review gets no revision: its path is a skipped conflict.

IMP-06:
  tests:
    - file: test/import/archives.test.js
      name: "warns of another controller and of more readers, and reports what it cannot take"
    - file: test/restore/restore.test.js
      name: "verifies and restores an encrypted tar.gz by command, after a dry run"

IMP-07:
  tests:
    - file: test/restore/round-trip.test.js
      name: "is byte-identical after going from SQLite to PostgreSQL and back"
  reading: >-
    What the target had logged before the restore comes after the archive's log, and before the
    entries of the restore.

IMP-08:
  tests:
    - file: test/restore/round-trip.test.js
      name: "exports PCP's example again as it was"
    - file: test/restore/round-trip.test.js
      name: "keeps extension data and profiles that Holdall does not know"
  reading: >-
    Shown with PCP's example archive and with archives that the tests write. No independent
    implementation has restored one of ours.

IMP-09:
  tests:
    - file: test/restore/refusals.test.js
      name: "reads an archive that was unpacked and packed again, in a folder and with litter"

IMP-10:
  tests:
    - file: test/restore/round-trip.test.js
      name: "keeps extension data and profiles that Holdall does not know"
    - file: test/import/archives.test.js
      name: "warns of another controller and of more readers, and reports what it cannot take"
