# Discovery (PCP §2).

DISC-01:
  tests:
    - file: test/http/discovery.test.js
      name: describes the context under "%s", in agreement with its metadata
    - file: test/people/contexts.test.js
      name: describes the host at the origin, and each context at its own address
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
  reading: >-
    A context's base URL is /c/HANDLE, and its MCP URL serves as one too. On a host with several
    contexts, the document of the short address /mcp is at /mcp/.well-known/pcp.json.

DISC-02:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/people/contexts.test.js
      name: describes the host at the origin, and each context at its own address

DISC-03:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/people/contexts.test.js
      name: describes the host at the origin, and each context at its own address

DISC-04:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document

DISC-05:
  tests:
    - file: test/portability/export.test.js
      name: holds all that the context does, and nothing deleted, expired or secret
    - file: test/portability/export.test.js
      name: encrypts the whole archive or the health profile to every recipient
    - file: test/restore/round-trip.test.js
      name: is byte-identical after going from SQLite to PostgreSQL and back
  docs:
    - docs/export.md#export-and-backup

DISC-06:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/people/contexts.test.js
      name: describes the host at the origin, and each context at its own address
  reading: >-
    The ids of enabled connections and profile extensions are listed, as §2.3 provides, so they are
    public.

DISC-07:
  tests:
    - file: test/people/contexts.test.js
      name: describes the host at the origin, and each context at its own address

DISC-08:
  tests:
    - file: test/http/discovery.test.js
      name: "A15: answers every unknown well-known path with a JSON 404"

DISC-09:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/http/discovery.test.js
      name: describes the context under "%s", in agreement with its metadata

DISC-10:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/http/discovery.test.js
      name: describes the context under "%s", in agreement with its metadata

DISC-11:
  not_applicable: The deprecated authorization_server member is never emitted.

DISC-12:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document

DISC-13:
  tests:
    - file: test/http/discovery.test.js
      name: describes the context under "%s", in agreement with its metadata
    - file: test/http/proxy.test.js
      name: describes each route by itself, and a token for one works at all (PCP §9.8)
    - file: test/people/contexts.test.js
      name: describes the host at the origin, and each context at its own address
  reading: >-
    The first context's short address /mcp counts as an alternate endpoint.

DISC-14:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/http/discovery.test.js
      name: describes the context under "%s", in agreement with its metadata
  reading: >-
    No context lists conformance, because PCP's own suite has not been run against Holdall.
