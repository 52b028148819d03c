import { expect } from 'vitest';

const REPORTER = new URL('report-peak.js', import.meta.url);

/** The settings of a process that dies if its heap passes `heapMb`, and tells its peak memory. */
export function capped(place, heapMb = 128) {
  return { ...place, NODE_OPTIONS: `--max-old-space-size=${heapMb} --import=${REPORTER}` };
}

/** Buffers lie outside the heap, so its cap alone would not notice them. */
export function expectPeakBelow(megabytes, { stderr }) {
  const peak = Math.round(/^peak: (\d+) KiB$/m.exec(stderr)?.[1] / 1024);
  if (process.env.HOLDALL_TEST_LONG) {
    console.log(`${expect.getState().currentTestName}: peak ${peak} MB`);
  }
  expect(peak, stderr).toBeLessThan(megabytes);
}
