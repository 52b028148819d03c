# Memory (PCP §5).

MEM-01:
  tests:
    - file: test/memory/write.test.js
      name: refuses bad input with its cause, and changes nothing
    - file: test/memory/write.test.js
      name: keeps the text exactly, and stamps its own keys over what a client claims

MEM-02:
  tests:
    - file: test/memory/write.test.js
      name: refuses a path that differs only in case, and mode create on a taken one

MEM-03:
  tests:
    - file: test/memory/write.test.js
      name: neither needs nor makes an _index, and keeps one that a client writes

MEM-04:
  tests:
    - file: test/memory/write.test.js
      name: keeps the text exactly, and stamps its own keys over what a client claims
    - file: test/memory/write.test.js
      name: refuses bad input with its cause, and changes nothing
  reading: >-
    A new page that comes with no frontmatter at all takes its title from its first line.

MEM-05:
  tests:
    - file: test/memory/write.test.js
      name: reads a frontmatter block that opens the body, but not prose between two rules
    - file: test/memory/write.test.js
      name: refuses bad input with its cause, and changes nothing
  reading: >-
    Prose between two horizontal rules is no frontmatter block. A block that opens with a key but is
    not valid YAML is refused.

MEM-06:
  tests:
    - file: test/memory/write.test.js
      name: "A24: erases a key that is cleared or left out of a replacement, never a blank one"
    - file: test/people/buckets.test.js
      name: lets a grant read, propose or write, bucket by bucket, and move only with both
  reading: >-
    An update also keeps a title, source or x_ key that it leaves out, and any key that it sends
    blank. The argument clear removes a key. A title that only repeats a page of one line follows it.

MEM-07:
  tests:
    - file: test/memory/sensitivity.test.js
      name: takes its own scope to change, and so does changing sensitivity either way

MEM-08:
  tests:
    - file: test/memory/sensitivity.test.js
      name: tells a write only that the path is taken, even one that guesses its text

MEM-09:
  tests:
    - file: test/memory/write.test.js
      name: keeps the text exactly, and stamps its own keys over what a client claims
    - file: test/memory/write.test.js
      name: "B5: says that it replaced a page, and keeps the old text and who wrote the new"
  reading: >-
    source.client is the client's name. Like source.principal it names a page's creator; later
    editors are stamped in x_edited_by.

MEM-10:
  tests:
    - file: test/memory/write.test.js
      name: keeps the text exactly, and stamps its own keys over what a client claims
    - file: test/mcp/standard-tools.test.js
      name: answers each in both forms, valid under its own schema and under PCP’s

MEM-11:
  tests:
    - file: test/memory/write.test.js
      name: shows a lapsed page only with its dates, and leaves its lifecycle alone

MEM-12:
  tests:
    - file: test/people/buckets.test.js
      name: lets a grant read, propose or write, bucket by bucket, and move only with both

MEM-13:
  tests:
    - file: test/promises/access-model.test.js
      name: shows each grant what a simple model says, and nothing else
    - file: test/people/buckets.test.js
      name: answers for a hidden bucket as for none, and gives a narrowed grant no new one
    - file: test/people/buckets.test.js
      name: "B25: keeps each assistant to its own on search, list, read, brief and the log"
    - file: test/promises/non-interference.test.js
      name: hidden pages change no edge, count, score, similar page or faded page
  reading: >-
    A write that names a partition on which the caller has no right gets not_found, as for one that
    does not exist.

MEM-14:
  tests:
    - file: test/memory/review.test.js
      name: "B9: holds a noisy assistant's new page back from every default read until it is approved"
    - file: test/memory/review.test.js
      name: reports a write that changes nothing as applied only if its own was approved
    - file: test/people/buckets.test.js
      name: lets a grant read, propose or write, bucket by bucket, and move only with both

MEM-15:
  tests:
    - file: test/memory/review.test.js
      name: "B9: holds a noisy assistant's new page back from every default read until it is approved"
    - file: test/memory/review.test.js
      name: keeps the approved text until a revision is approved, and makes one revision of a retry
    - file: test/search/filters.test.js
      name: a proposal is shown only to its author, and only when asked for
    - file: test/promises/access-model.test.js
      name: shows each grant what a simple model says, and nothing else
  reading: >-
    include_review adds proposed and rejected pages. A pending revision of an approved page is
    reached through review_list, and memory_read with its revision.

MEM-16:
  tests:
    - file: test/portability/export.test.js
      name: holds a team's proposals, and is only for its controller
    - file: test/memory/review.test.js
      name: "B9: holds a noisy assistant's new page back from every default read until it is approved"
    - file: test/memory/review.test.js
      name: rejects with a note, changes nothing, and frees the path of a rejected page
  reading: >-
    review.verified keeps the last 21 approvals. A direct write drops review, which was about the
    earlier text and stays with it in the page's history.

MEM-17:
  tests:
    - file: test/promises/non-interference.test.js
      name: change nothing in what it gets, scores and cursors included
    - file: test/search/filters.test.js
      name: sensitive pages change nothing for a caller who cannot read them
    - file: test/promises/access-model.test.js
      name: shows each grant what a simple model says, and nothing else

MEM-18:
  tests:
    - file: test/search/filters.test.js
      name: stale pages come when asked for or when nothing else matches, and last
    - file: test/search/filters.test.js
      name: archived pages come only when asked for, and expired ones never
    - file: test/search/filters.test.js
      name: archived pages come after current ones, however well they match
    - file: test/search/filters.test.js
      name: a stale or archived page that is asked for is not crowded out by fainter matches
    - file: test/memory/brief.test.js
      name: gives the profile and what bears on the focus, and then what is recent and current
    - file: test/memory/write.test.js
      name: returns nothing of an expired page, and frees its path
  reading: >-
    Current pages come first within each result: stale and archived ones that are asked for compete
    with them for a place in it. A brief whose focus matches only stale pages shows those before
    recent ones. An existing page cannot be given an expires that has passed, since that would
    destroy its history.

MEM-19:
  tests:
    - file: test/search/filters.test.js
      name: as_of gives what was recorded and valid then, and is not exact without history

MEM-20:
  tests:
    - file: test/promises/canary.test.js
      name: is nowhere in the stored bytes or the logs, and neither is a token
  docs:
    - docs/security.md#what-is-sealed

MEM-21:
  tests:
    - file: test/memory/sensitivity.test.js
      name: "B26: is what a style profile or a pasted credential becomes, unless stated"
  reading: >-
    The same default applies to a new page that seems to hold a password or key.

MEM-22:
  tests:
    - file: test/memory/sensitivity.test.js
      name: can be handed over by a client that cannot read it back
    - file: test/memory/review.test.js
      name: takes a new sensitive page from a grant that may only propose
