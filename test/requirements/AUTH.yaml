# Transport and authorization (PCP §3).

AUTH-01:
  tests:
    - file: test/mcp/tools.test.js
      name: "A21: speaks that revision, and declares PCP and its instructions"
    - file: test/http/endpoint.test.js
      name: "A21: returns an older revision to a client that asks for it"

AUTH-02:
  tests:
    - file: test/mcp/tools.test.js
      name: "A21: speaks that revision, and declares PCP and its instructions"
    - file: test/http/endpoint.test.js
      name: "A17: answers in JSON unless only a stream is acceptable"
  reading: >-
    As that revision demands, a request also needs its Mcp-Method and Mcp-Name headers, and
    clientCapabilities in _meta.

AUTH-03:
  tests:
    - file: test/http/endpoint.test.js
      name: "A20: keeps no session, ignores a stale one, and answers GET with 405"

AUTH-04:
  tests:
    - file: test/http/endpoint.test.js
      name: "A17: answers in JSON unless only a stream is acceptable"
    - file: test/http/endpoint.test.js
      name: "A20: keeps no session, ignores a stale one, and answers GET with 405"
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document

AUTH-05:
  tests:
    - file: test/http/proxy.test.js
      name: refuses to start with %o
    - file: test/http/proxy.test.js
      name: "A18: believes X-Forwarded-Host and -Proto only from a trusted proxy"
    - file: test/http/tls.test.js
      name: serves https URLs over TLS 1.2 and later, and nothing else
  docs:
    - docs/security.md#the-network

AUTH-06:
  tests:
    - file: test/http/endpoint.test.js
      name: refuses a foreign Host, and any Origin that the owner has not allowed
    - file: test/http/proxy.test.js
      name: "A18: a public URL admits the hosted assistants, and loopback admits no origin"

AUTH-07:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/http/endpoint.test.js
      name: challenges a request with no usable token, on loopback too
  reading: >-
    The default grant of a personal or work context is the one that §7.2 recommends, plus
    ext.page:write.

AUTH-08:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/http/discovery.test.js
      name: describes the context under "%s", in agreement with its metadata

AUTH-09:
  tests:
    - file: test/people/contexts.test.js
      name: describes the host at the origin, and each context at its own address
    - file: test/oauth/authorize.test.js
      name: a request and its token are for exactly one context

AUTH-10:
  tests:
    - file: test/http/endpoint.test.js
      name: challenges a request with no usable token, on loopback too
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document

AUTH-11:
  tests:
    - file: test/http/endpoint.test.js
      name: challenges a request with no usable token, on loopback too
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document

AUTH-12:
  tests:
    - file: test/http/endpoint.test.js
      name: challenges a request with no usable token, on loopback too
    - file: test/http/endpoint.test.js
      name: says invalid_token of one that has expired or was revoked
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document

AUTH-13:
  tests:
    - file: test/oauth/registration.test.js
      name: "A15: metadata is at every path that clients probe, and the rest is a JSON 404"
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document

AUTH-14:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document

AUTH-15:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/oauth/registration.test.js
      name: "A15: metadata is at every path that clients probe, and the rest is a JSON 404"

AUTH-16:
  tests:
    - file: test/http/discovery.test.js
      name: "A15: answers every unknown well-known path with a JSON 404"
    - file: test/oauth/registration.test.js
      name: "A15: metadata is at every path that clients probe, and the rest is a JSON 404"

AUTH-17:
  tests:
    - file: test/oauth/client-documents.test.js
      name: "A3: connects without registering, and the screen says whose name it is"
    - file: test/oauth/registration.test.js
      name: "A6: a reply holds no null and no blank"
  docs:
    - docs/authorization.md#who-a-client-is

AUTH-18:
  tests:
    - file: test/oauth/registration.test.js
      name: "A15: metadata is at every path that clients probe, and the rest is a JSON 404"
    - file: test/oauth/client-documents.test.js
      name: "A3: connects without registering, and the screen says whose name it is"

AUTH-19:
  tests:
    - file: test/oauth/fetch-json.test.js
      name: no special-purpose address counts as public, in any IPv6 wrapping
    - file: test/oauth/fetch-json.test.js
      name: opens no connection unless every address of the name is allowed
    - file: test/oauth/fetch-json.test.js
      name: connects to the address that it checked, and checks again the next time
    - file: test/oauth/fetch-json.test.js
      name: follows no redirect, and takes only JSON of a bounded size
    - file: test/oauth/fetch-json.test.js
      name: gives up on a stalled lookup or body, and on a certificate that does not fit
    - file: test/oauth/client-documents.test.js
      name: "A3: connects without registering, and the screen says whose name it is"
    - file: test/oauth/client-documents.test.js
      name: gets nowhere with a faulty document or URL
    - file: test/oauth/client-documents.test.js
      name: is fetched again within an hour, and an outage refuses without signing it out
  docs:
    - docs/authorization.md#what-holdall-fetches

AUTH-20:
  tests:
    - file: test/oauth/registration.test.js
      name: "A1: redirects that a browser would act on, or that are unclear, are refused"
    - file: test/oauth/registration.test.js
      name: "A1: an app’s own scheme works, among other redirects"
    - file: test/oauth/registration.test.js
      name: "A6: a reply holds no null and no blank"
    - file: test/oauth/registration.test.js
      name: "A4: a confidential client needs its secret, and PKCE too"
  reading: >-
    Private-use schemes such as cursor:// are accepted, as §3.3 allows and MCP does not.

AUTH-21:
  tests:
    - file: test/oauth/authorize.test.js
      name: a faulty request goes back to the client as an error, with the issuer
    - file: test/oauth/registration.test.js
      name: "A4: a confidential client needs its secret, and PKCE too"
  reading: >-
    A faulty request is sent back only to a loopback address or to a client that was once approved.
    Otherwise its error is shown on a page, with status 400.

AUTH-22:
  tests:
    - file: test/oauth/authorize.test.js
      name: "A2: only the port of a loopback redirect may differ"
    - file: test/oauth/tokens.test.js
      name: replaying a code revokes its grant, but only with the verifier
    - file: test/oauth/tokens.test.js
      name: a code that is never redeemed takes its grant with it

AUTH-23:
  tests:
    - file: test/http/endpoint.test.js
      name: challenges a request with no usable token, on loopback too

AUTH-24:
  tests:
    - file: test/oauth/authorize.test.js
      name: a request and its token are for exactly one context
    - file: test/oauth/authorize.test.js
      name: a faulty request goes back to the client as an error, with the issuer
    - file: test/oauth/authorize.test.js
      name: "A8: every spelling of the resource gives a token for both of its URLs"
    - file: test/oauth/consent-buckets.test.js
      name: asks which context, names its controller, and names no one else's bucket
  reading: >-
    A query or a final slash on resource is ignored. While a host has one context, its bare origin
    names that context.

AUTH-25:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/people/contexts.test.js
      name: a token of one gets 401 at another, and nothing in one names another

AUTH-26:
  tests:
    - file: test/connections/remote.test.js
      name: sends its own header and never the caller's token, and caps what comes back
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document

AUTH-27:
  tests:
    - file: test/oauth/tokens.test.js
      name: reusing a refresh token revokes the grant, and the log tells the story
    - file: test/oauth/step-up.test.js
      name: "A16: step-up shows what is new and what is held, and keeps the grant’s id"

AUTH-28:
  tests:
    - file: test/oauth/tokens.test.js
      name: revoking either token ends that grant and no other
    - file: test/http/endpoint.test.js
      name: says invalid_token of one that has expired or was revoked

AUTH-29:
  tests:
    - file: test/http/discovery.test.js
      name: tells one story of a %s context (%s) in every document
    - file: test/oauth/tokens.test.js
      name: revoking either token ends that grant and no other

AUTH-30:
  tests:
    - file: test/oauth/tokens.test.js
      name: reusing a refresh token revokes the grant, and the log tells the story
    - file: test/oauth/tokens.test.js
      name: of simultaneous refreshes on two hosts, exactly one succeeds
  docs:
    - docs/authorization.md#the-refresh-grace
  reading: >-
    Exception: under the refresh grace, which a person turns on for one grant, a rotated token works
    for 15 more minutes. It starts ticked only for Claude Code, Codex and callbacks on claude.ai.

AUTH-31:
  tests:
    - file: test/oauth/tokens.test.js
      name: reusing a refresh token revokes the grant, and the log tells the story
  docs:
    - docs/authorization.md#the-refresh-grace
  reading: >-
    Exception: under the refresh grace, only a reuse after those 15 minutes revokes the grant.

AUTH-32:
  tests:
    - file: test/oauth/tokens.test.js
      name: scope on a refresh narrows one access token, and never widens
    - file: test/oauth/tokens.test.js
      name: "AUTH-32: a refresh stays within any scope but the one first asked for"
  reading: >-
    A refresh whose scope repeats exactly what the client asked for at consent gets the whole grant,
    with any scope that the person added. Any other scope narrows, and none adds to the grant.

AUTH-33:
  tests:
    - file: test/oauth/tokens.test.js
      name: a code needs its client, verifier, redirect and resource, and survives misses
    - file: test/oauth/tokens.test.js
      name: "A8: refreshing, without a resource, keeps a grant until it lies idle"
  docs:
    - docs/authorization.md#lifetimes
  reading: >-
    This is read as being about OAuth. A token from holdall token create is the per-client
    credential of §9.4, and lasts longer.

AUTH-34:
  tests:
    - file: test/oauth/registration.test.js
      name: "A15: metadata is at every path that clients probe, and the rest is a JSON 404"
    - file: test/oauth/authorize.test.js
      name: "A13: approval answers 303, with the state and the issuer"
    - file: test/oauth/authorize.test.js
      name: a faulty request goes back to the client as an error, with the issuer
    - file: test/oauth/authorize.test.js
      name: "A14: with the switch off, iss is no longer advertised, and still sent"
  reading: >-
    HOLDALL_ADVERTISE_ISS=off, for clients that lose iss and then demand it, goes on sending iss
    without advertising it. A host with that setting does not conform.

AUTH-35:
  tests:
    - file: test/oauth/secrets.test.js
      name: no token, code, cookie, secret or password is stored or logged
    - file: test/promises/canary.test.js
      name: is nowhere in the stored bytes or the logs, and neither is a token
    - file: test/portability/export.test.js
      name: holds all that the context does, and nothing deleted, expired or secret
  docs:
    - docs/security.md#what-is-sealed

AUTH-36:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: challenges for every scope that an unlisted tool needs, whoever asks
    - file: test/http/endpoint.test.js
      name: "A16: answers a call that the token can never make with 403 and the scopes, in a batch too"
    - file: test/mcp/standard-tools.test.js
      name: gates each other tool by the scope of an extension that discovery names

AUTH-37:
  tests:
    - file: test/memory/sensitivity.test.js
      name: takes its own scope to change, and so does changing sensitivity either way
    - file: test/memory/sensitivity.test.js
      name: can be handed over by a client that cannot read it back
    - file: test/profile/profile.test.js
      name: a token that may change another document is refused by a result, not a challenge
    - file: test/connections/management.test.js
      name: keeps a team's connections from its viewers, and from other contexts

AUTH-38:
  tests:
    - file: test/mcp/standard-tools.test.js
      name: challenges for every scope that an unlisted tool needs, whoever asks

AUTH-39:
  tests:
    - file: test/oauth/browser.test.js
      name: the screen shows who asks for what, keeps names as text, and fits a phone
    - file: test/oauth/authorize.test.js
      name: "A16: other scopes are offered unticked, and only ticked ones are granted"
    - file: test/oauth/consent-buckets.test.js
      name: asks which context, names its controller, and names no one else's bucket
    - file: test/oauth/consent-buckets.test.js
      name: "B25: starts with the default bucket alone, and gives all only when told to"
    - file: test/oauth/client-documents.test.js
      name: "A3: connects without registering, and the screen says whose name it is"
    - file: test/custody/grants.test.js
      name: the consent screen says what allowing and disconnecting do to the keys

AUTH-40:
  tests:
    - file: test/oauth/authorize.test.js
      name: nothing but the signed-in person’s Allow makes a grant
  docs:
    - docs/authorization.md#the-flow
    - docs/single-sign-on.md#managed-authorization

AUTH-41:
  tests:
    - file: test/oauth/authorize.test.js
      name: "A11, A12: the consent page cannot be framed or cached, and may redirect"
    - file: test/oauth/authorize.test.js
      name: no page on the way to consent can be framed
    - file: test/oauth/authorize.test.js
      name: nothing but the signed-in person’s Allow makes a grant

AUTH-42:
  tests:
    - file: test/provider/settings.test.js
      name: only an organization’s controller sets a provider, and nobody reads its secret
    - file: test/provider/managed-authorization.test.js
      name: an assertion that fails any check makes no grant

AUTH-43:
  tests:
    - file: test/mcp/stdio.test.js
      name: "A21, B1: both revisions start at once, share one grant, and lose no write"
    - file: test/mcp/stdio.test.js
      name: a revoked client is refused from its next call on, until the owner allows it
  reading: >-
    A stdio client with a new name gets the default grant, since whoever can launch it holds the
    data folder. The controller can change or revoke that grant.

AUTH-44:
  tests:
    - file: test/http/endpoint.test.js
      name: "A13: serves every address of the context directly, and no other context"

AUTH-45:
  tests:
    - file: test/oauth/tokens.test.js
      name: "A8: refreshing, without a resource, keeps a grant until it lies idle"
    - file: test/people/grant-changes.test.js
      name: it ends after 90 idle days, whatever its date; a stdio grant does not
  docs:
    - docs/authorization.md#lifetimes
  reading: >-
    A stdio grant does not end when idle: it has no secret, and §3.1 puts it outside MCP
    authorization. Nor does a SCIM token, which can only suspend members and lasts a year at most.
