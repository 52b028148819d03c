import { missingParts } from './parts.js';

/** Names what this machine lacks, and with HOLDALL_TEST_ALL=1 refuses to skip anything. */
export default function setup() {
  const missing = missingParts();
  if (missing.length > 0 && process.env.HOLDALL_TEST_ALL) {
    throw new Error(`HOLDALL_TEST_ALL is set, but these are missing:\n${missing.join('\n')}`);
  }
  return () => {
    for (const part of missing) {
      console.warn(`Skipped the tests that need ${part}`);
    }
  };
}
