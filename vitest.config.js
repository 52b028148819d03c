import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: ['test/support/global-setup.js'],
    // Limits against hangs only: no test asserts on speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
