import { defineConfig } from 'vitest/config';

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
    projects: [under('host', ['test/**/*.test.js']), under('user', UNDER_USER_CUSTODY)],
  },
});
