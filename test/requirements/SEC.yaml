SEC-01:
  tests:
    - file: test/oauth/limits.test.js
      name: "a stranger who sends a public client’s id does not lock it out"
    - file: test/oauth/limits.test.js
      name: "an account has one share of consent screens, whichever client asks"
    - file: test/http/baseline.test.js
      name: "limits %s /oauth/%s for clients that do not exist"
    - file: test/oauth/client-documents.test.js
      name: "fetches are limited by address, then by host, and never lock out an approved client"

SEC-02:
  tests:
    - file: test/oauth/limits.test.js
      name: "a confidential client has one share, wherever it calls from"
    - file: test/oauth/limits.test.js
      name: "an account has one share of consent screens, whichever client asks"
    - file: test/mcp/tools.test.js
      name: "limits the calls of one grant, and not those of another"

SEC-03:
  tests:
    - file: test/http/baseline.test.js
      name: "sends every page with a strict policy, unframeable and uncached"

SEC-04:
  tests:
    - file: test/http/baseline.test.js
      name: "serves no stored file by its path"
    - file: test/portability/held-exports.test.js
      name: "gives a full archive at a link that ends, and holds it sealed"
    - file: test/store/sealing.test.js
      name: "keeps its files from other users"

SEC-05:
  tests:
    - file: test/http/endpoint.test.js
      name: "listens on loopback only"

SEC-06:
  tests:
    - file: test/http/endpoint.test.js
      name: "refuses a foreign Host, and any Origin that the owner has not allowed"
    - file: test/http/baseline.test.js
      name: "answers a health check under a foreign Host only where it has a public URL"

SEC-07:
  tests:
    - file: test/http/endpoint.test.js
      name: "refuses a foreign Host, and any Origin that the owner has not allowed"
    - file: test/http/endpoint.test.js
      name: "A29: refuses a body that is too large, not JSON or not UTF-8, and serves the next"
  reading: >-
    This holds for the MCP endpoint. The public documents and OAuth's token, registration and
    revocation endpoints, which read no cookie, answer any origin.

SEC-08:
  tests:
    - file: test/http/endpoint.test.js
      name: "challenges a request with no usable token, on loopback too"

SEC-09:
  tests:
    - file: test/people/contexts.test.js
      name: "a token of one gets 401 at another, and nothing in one names another"
  docs:
    - docs/architecture.md#one-request

SEC-10:
  tests:
    - file: test/mcp/untrusted.test.js
      name: "keeps stored text inside escaped frames in every read, under one preamble"
    - file: test/mcp/tools.test.js
      name: "A25: gives the page in both forms, framed so that its text cannot break out"
  reading: >-
    Where a bucket has a label or description, buckets are framed too, with the kind partition.
    The genesys and
    chatgpt toolsets answer in plain JSON, and are outside the claim.

SEC-11:
  tests:
    - file: test/mcp/untrusted.test.js
      name: "marks a proposal as proposed, and then as rejected, wherever a reviewer sees it"

SEC-12:
  tests:
    - file: test/mcp/untrusted.test.js
      name: "puts no stored text in instructions, descriptions, prompts or errors"
  reading: >-
    A failed replace_section lists the page's headings, framed as data, after a message that holds
    none. A connection's tool has the description that its owner approved. A conflict over case gives
    the stored spelling of the path that was sent, if the caller can read that page.

SEC-13:
  tests:
    - file: test/connections/management.test.js
      name: "are exported as configuration, and no restore turns them on"
    - file: test/connections/remote.test.js
      name: "sends its own header and never the caller's token, and caps what comes back"
  docs:
    - docs/connections.md#credentials

SEC-14:
  tests:
    - file: test/http/proxy.test.js
      name: "describes each route by itself, and a token for one works at all (PCP §9.8)"
  docs:
    - docs/security.md#the-network
