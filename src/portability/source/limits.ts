import { PcpError } from '../../pcp/errors.ts';

const MAX_BYTES = 20 * 2 ** 30;
const MAX_ENTRIES = 2_000_000;

// Text packs about tenfold, and deflate reaches a thousandfold only on filler.
const MAX_GROWTH = 200;
const HARMLESS_BYTES = 256 * 2 ** 20;

export function checkEntryCount(entries: number): void {
  if (entries > MAX_ENTRIES) {
    throw new PcpError('too_large', 'it holds more than 2 million entries; split it');
  }
}

export function checkUnpackedSize(unpacked: number, packed = unpacked): void {
  if (unpacked > MAX_BYTES) {
    throw new PcpError('too_large', 'it holds more than 20 GB once unpacked; split it');
  }
  if (unpacked > HARMLESS_BYTES && unpacked > packed * MAX_GROWTH) {
    throw new PcpError(
      'too_large',
      `it would grow over ${MAX_GROWTH} times when unpacked, as a decompression bomb does; ` +
        'if you trust it, unpack it and give the folder',
    );
  }
}
