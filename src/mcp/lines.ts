const LINE_FEED = 0x0a;

export interface Line {
  bytes: Buffer;
  /** The line went on past the limit. `bytes` then holds only its two ends. */
  isCut: boolean;
}

const END_BYTES = 512;

/** Splits bytes into lines, holding no more than about `maxBytes` however long one is. */
export async function* readLines(
  input: AsyncIterable<Buffer>,
  maxBytes: number,
): AsyncGenerator<Line> {
  let parts: Buffer[] = [];
  let length = 0;

  function add(part: Buffer): void {
    parts.push(part);
    length += part.length;
    if (length > maxBytes) {
      const held = Buffer.concat(parts);
      parts = [held.subarray(0, END_BYTES), held.subarray(-END_BYTES)];
    }
  }

  function take(): Line {
    const line = { bytes: Buffer.concat(parts), isCut: length > maxBytes };
    parts = [];
    length = 0;
    return line;
  }

  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      add(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  if (length > 0) {
    yield take();
  }
}
