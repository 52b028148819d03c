# The tools (PCP §6).

TOOL-01:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: lists every standard tool with PCP's title and annotations
    - file: test/mcp/standard-tools.test.js
      name: fails with a result and a code, and by JSON-RPC only where the protocol is broken
    - file: test/connections/remote.test.js
      name: gives every tool a valid name of its own, and a schema that any client takes
  reading: >-
    A grant whose toolset is plurality, genesys or chatgpt is outside PCP's tool surface.

TOOL-02:
  tests:
    - file: test/connections/management.test.js
      name: takes no id that could not start a tool’s name, or that PCP reserves

TOOL-03:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: lists every standard tool with PCP's title and annotations
    - file: test/mcp/tools.test.js
      name: lists a grant only the tools that it can call, and marks the list private
    - file: test/memory/review.test.js
      name: is off, undeclared and unlisted until the owner turns it on for an assistant
  reading: >-
    As §3.5 allows, a token is listed only the tools that it can call: audit_list needs audit:read,
    and profile_update a profile's write scope.

TOOL-04:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: lists every standard tool with PCP's title and annotations
    - file: test/mcp/tools.test.js
      name: "A22, A23, A25, A27: publishes flat schemas, annotations and short descriptions"

TOOL-05:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: lists every standard tool with PCP's title and annotations
    - file: test/mcp/standard-tools.test.js
      name: publishes PCP's members, and requires no more of them
    - file: test/mcp/tools.test.js
      name: "A22, A23, A25, A27: publishes flat schemas, annotations and short descriptions"
  reading: >-
    Published schemas have PCP's members and some optional ones, without the patterns and length
    bounds that break some clients; the server enforces those. An output schema requires nothing,
    because one SDK checks failures against it too.

TOOL-06:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: answers each in both forms, valid under its own schema and under PCP’s

TOOL-07:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: answers each in both forms, valid under its own schema and under PCP’s
    - file: test/mcp/tools.test.js
      name: "A25: gives the page in both forms, framed so that its text cannot break out"
    - file: test/mcp/untrusted.test.js
      name: "repeats a result that has no stored text as plain JSON, and frames only kinds of PCP"

TOOL-08:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: fails with a result and a code, and by JSON-RPC only where the protocol is broken
    - file: test/mcp/tools.test.js
      name: "A24: decodes what clients stringify, skips their blanks, and leaves text alone"
  docs:
    - docs/tools.md#arguments-and-errors
  reading: >-
    A blank option, such as "", "null" or limit 0, counts as absent, and a list or number sent as a
    string is decoded. A tool that changes or exports something refuses an argument that it does not
    have. An id or revision that no page could have is invalid_input.

TOOL-09:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: fails with a result and a code, and by JSON-RPC only where the protocol is broken

TOOL-10:
  tests:
    - file: test/memory/sensitivity.test.js
      name: can be handed over by a client that cannot read it back
    - file: test/people/buckets.test.js
      name: "B25: keeps each assistant to its own on search, list, read, brief and the log"

TOOL-11:
  tests:
    - file: test/memory/brief.test.js
      name: never fails for scopes, and names what it left out

TOOL-12:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: fails with a result and a code, and by JSON-RPC only where the protocol is broken

TOOL-13:
  tests:
    - file: test/memory/write.test.js
      name: lets one of several racing writers win, even within one millisecond

TOOL-14:
  tests:
    - file: test/connections/management.test.js
      name: adds a folder at the command line, for the clients that are given its scope
    - file: test/connections/management.test.js
      name: pass no consent on to a successor, and can be removed when damaged
    - file: test/connections/folder.test.js
      name: searches, lists and reads, framed as data, and changes nothing

TOOL-15:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: gates each other tool by the scope of an extension that discovery names
    - file: test/mcp/tools.test.js
      name: "A22, A23, A25, A27: publishes flat schemas, annotations and short descriptions"

TOOL-16:
  tests:
    - file: test/mcp/tools.test.js
      name: "A21: speaks that revision, and declares PCP and its instructions"

TOOL-17:
  tests:
    - file: test/mcp/tools.test.js
      name: "A21: speaks that revision, and declares PCP and its instructions"
    - file: test/mcp/standard-tools.test.js
      name: names a context's kind and controller in its instructions, and nothing stored

TOOL-18:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: lists every standard tool with PCP's title and annotations
    - file: test/mcp/standard-tools.test.js
      name: fails with a result and a code, and by JSON-RPC only where the protocol is broken
    - file: test/portability/erasure.test.js
      name: counts first and deletes nothing unless told to, then takes derived pages along

TOOL-19:
  tests:
    - file: test/portability/held-exports.test.js
      name: gives a full archive at a link that ends, and holds it sealed
    - file: test/portability/held-exports.test.js
      name: gives a narrowed grant what it can read, and no word of the rest

TOOL-20:
  tests:
    - file: test/portability/erasure.test.js
      name: stays inside what a client can read, and is the controller's alone
