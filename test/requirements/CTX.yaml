CTX-01:
  tests:
    - file: test/people/members.test.js
      name: "gives a personal context agents, but no second person and no organization"
    - file: test/portability/export.test.js
      name: "holds all that the context does, and nothing deleted, expired or secret"

CTX-02:
  tests:
    - file: test/oauth/consent-buckets.test.js
      name: "asks which context, names its controller, and names no one else's bucket"

CTX-03:
  tests:
    - file: test/people/invitations.test.js
      name: "moves control only when both sides agree"
    - file: test/restore/restore.test.js
      name: "refuses a context that is not empty, and anybody but its controller"
    - file: test/restore/restore.test.js
      name: "ends the grants of a context whose kind it changes, and restores none"

CTX-04:
  docs:
    - docs/accounts.md#your-account
    - docs/accounts.md#passkeys

CTX-05:
  tests:
    - file: test/custody/secrets.test.js
      name: "gives two contexts different keys, though one secret opens both"
    - file: test/people/contexts.test.js
      name: "a token of one gets 401 at another, and nothing in one names another"

CTX-06:
  tests:
    - file: test/people/contexts.test.js
      name: "a token of one gets 401 at another, and nothing in one names another"

CTX-07:
  tests:
    - file: test/people/members.test.js
      name: "a removed member's next call fails, and what they wrote stays"
    - file: test/custody/secrets.test.js
      name: "gives a member the keys by a link for them alone, and takes them at removal"

CTX-08:
  tests:
    - file: test/restore/restore.test.js
      name: "ends the grants of a context whose kind it changes, and restores none"
  docs:
    - docs/teams.md#contexts

CTX-09:
  tests:
    - file: test/provider/scim.test.js
      name: a member whom the provider deprovisions loses every way in at once
  docs:
    - docs/single-sign-on.md#scim
  reading: >-
    Once an admin has set up SCIM, a deactivation or a deletion at the provider suspends the member.
    Removing or resuming them stays an admin's step.

CTX-10:
  tests:
    - file: test/portability/held-exports.test.js
      name: "gives a leaver their own pages, and a member none of the controller's exports"
  docs:
    - docs/teams.md#leaving-and-changing-the-controller
