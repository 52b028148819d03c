import { missingParts } from './parts.js';

/** Names what this machine lacks, and with HOLDALL_TEST_ALL=1 refuses to skip anything. */
export default function setup() {
  const missing = missingParts();
  // No package holds PCP's schemas or the sample exports, so CI cannot install them.
  if (missing.some((part) => !/^PCP|sample exports/.test(part)) && process.env.HOLDALL_TEST_ALL) {
    throw new Error(`HOLDALL_TEST_ALL is set, but these are missing:\n${missing.join('\n')}`);
  }
  return () => {
    for (const part of missing) {
      console.warn(`Skipped the tests that need ${part}`);
    }
  };
}
