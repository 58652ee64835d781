import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/{unit,integration}/**/*.test.ts'],
    globalSetup: 'tests/support/temporary-folder.ts',
    setupFiles: ['tests/support/scrub-environment.ts'],
    // Real servers start slowly on a busy two-core machine; no test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
