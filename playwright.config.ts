import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'tests/e2e',
  globalSetup: './tests/support/temporary-folder.ts',
  // Windows share one display, and with it the keyboard focus.
  workers: 1,
  // Real servers start slowly on a busy two-core machine; no test measures time.
  timeout: 240_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: 'list',
});
