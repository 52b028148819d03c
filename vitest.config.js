import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: ['test/support/global-setup.js'],
    reporters: ['default', './test/support/summary-reporter.js'],
    // Vitest would leave one core idle, which on two is half the machine.
    maxWorkers: '100%',
    // Each test has its own host and data, and loading the modules anew for each file is slow.
    isolate: false,
    // Limits against hangs only: no test asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
