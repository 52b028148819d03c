// Zip libraries take minutes over millions of entries, so this writes the format itself.
import { closeSync, openSync, writeSync } from 'node:fs';

/** Little-endian fields, each a value and its width in bytes. */
function record(name, ...fields) {
  const bytes = Buffer.alloc(fields.reduce((sum, [, width]) => sum + width, name.length));
  let at = 0;
  for (const [value, width] of fields) {
    bytes.writeUIntLE(value, at, Math.min(width, 6));
    at += width;
  }
  bytes.write(name, at);
  return bytes;
}

const zeros = (width) => [0, width];

/** A zip of `count` empty files in a dot-folder, which an import lists and passes over. */
export function writeEmptyEntries(path, count, claimed = count) {
  const file = openSync(path, 'w');
  let size = 0;
  function append(records) {
    size += writeSync(file, Buffer.concat(records));
  }
  function appendEach(recordOf) {
    for (let start = 0; start < count; start += 10_000) {
      const length = Math.min(10_000, count - start);
      append(Array.from({ length }, (_, index) => recordOf(start + index)));
    }
  }
  const nameOf = (n) => `.${n % 2}/${String(n).padStart(7, '0')}`;
  const nameLength = [nameOf(0).length, 2];
  const local = (n) => record(nameOf(n), [0x04034b50, 4], zeros(22), nameLength, zeros(2));
  const localSize = local(0).length;

  appendEach(local);
  const directory = size;
  appendEach((n) =>
    record(nameOf(n), [0x02014b50, 4], zeros(24), nameLength, zeros(12), [n * localSize, 4]),
  );
  const counts = [
    [claimed, 8],
    [claimed, 8],
    [size - directory, 8],
    [directory, 8],
  ];
  append([
    record('', [0x06064b50, 4], [44, 8], zeros(12), ...counts),
    record('', [0x07064b50, 4], zeros(4), [size, 8], [1, 4]),
    record(
      '',
      [0x06054b50, 4],
      zeros(4),
      [0xffffffff, 4],
      [0xffffffff, 4],
      [0xffffffff, 4],
      zeros(2),
    ),
  ]);
  closeSync(file);
}
