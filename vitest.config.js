import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** The behaviour tests that run a second time, on SQLite, where people hold the keys. */
const UNDER_USER_CUSTODY = [
  'test/memory/*.test.js',
  'test/search/{conversations,filters,keywords}.test.js',
  'test/profile/*.test.js',
  'test/people/bucket*.test.js',
  'test/mcp/{confirmation,tools}.test.js',
  'test/portability/{erasure,export,held-exports}.test.js',
  'test/import/engine.test.js',
];

/** Vitest goes by a file's size, and one of these would then run last, beside idle cores. */
const LONGEST = /\/test\/(dashboard\/journeys|release\/tarball|promises\/|nodes\/)/;

class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}

const shared = {
  // Each test has its own host and data, and loading the modules anew for each file is slow.
  isolate: false,
  // Limits against hangs only: no test asserts on speed.
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

const under = (custody, include) => ({
  test: { ...shared, name: `${custody} custody`, include, env: { HOLDALL_TEST_CUSTODY: custody } },
});

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.js'],
    reporters: ['default', './test/support/summary-reporter.js'],
    // Vitest would leave one core idle, which on two is half the machine.
    maxWorkers: '100%',
    sequence: { sequencer: LongestFirst },
    projects: [under('host', ['test/**/*.test.js']), under('user', UNDER_USER_CUSTODY)],
  },
});
