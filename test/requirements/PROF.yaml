# The profile (PCP §4).

PROF-01:
  tests:
    - file: test/profile/profile.test.js
      name: is null until patched, and every change is stamped and logged
    - file: test/profile/team.test.js
      name: shows a shared context's extensions only to those who may change its profile
  reading: >-
    A token that may read only an extension gets profile: null, with the profile named in omitted.

PROF-02:
  tests:
    - file: test/profile/team.test.js
      name: serves a team's profile, with the members that its context has now

PROF-03:
  tests:
    - file: test/profile/profile.test.js
      name: is null until patched, and every change is stamped and logged
    - file: test/profile/profile.test.js
      name: an invalid or oversized result changes nothing, and quotes nothing
    - file: test/profile/team.test.js
      name: takes a profile back as it was read, but tells a writer who cannot read nothing of it
  reading: >-
    A team profile's controller and members come from the context. A patch may repeat them, and gets
    invalid_input if it would change them.

PROF-04:
  tests:
    - file: test/profile/profile.test.js
      name: is null until patched, and every change is stamped and logged
    - file: test/profile/profile.test.js
      name: a retried patch adds no line to the change log
  reading: >-
    A patch that changes nothing is no update: updated and the change log stay as they are.

PROF-05:
  tests:
    - file: test/profile/profile.test.js
      name: is null until patched, and every change is stamped and logged
    - file: test/memory/brief.test.js
      name: briefs on an empty context

PROF-06:
  tests:
    - file: test/profile/profile.test.js
      name: each document is served only under its own scope
    - file: test/memory/brief.test.js
      name: gives the profile and what bears on the focus, and then what is recent and current

PROF-07:
  tests:
    - file: test/profile/extensions.test.js
      name: disabling one keeps its data, serves none of it, and leaves the others

PROF-08:
  tests:
    - file: test/profile/profile.test.js
      name: "%s takes no data"
    - file: test/restore/refusals.test.js
      name: "refuses unsafe, damaged and invalid archives by their cause, with nothing written"
    - file: test/profile/extensions.test.js
      name: a bad schema or name is refused with the cause, and nothing is fetched

PROF-09:
  tests:
    - file: test/promises/canary.test.js
      name: is nowhere in the stored bytes or the logs, and neither is a token
  docs:
    - docs/security.md#what-is-sealed

PROF-10:
  tests:
    - file: test/store/sealing.test.js
      name: seals health data under a key of its own
    - file: test/custody/grants.test.js
      name: the health key follows the health scopes
