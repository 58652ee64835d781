import { existsSync } from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';
import type { Sandbox } from '../../support/sandbox.ts';
import { QUIET_CHROMIUM } from './app.ts';

export function chromiumOnPath() {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
}

/** The Chromium on the PATH, else Playwright's own, which set-up installs on macOS and Windows. */
export function launchBrowser(sandbox: Sandbox) {
  return chromium.launch({ executablePath: chromiumOnPath(), args: QUIET_CHROMIUM, env: sandbox.env });
}
