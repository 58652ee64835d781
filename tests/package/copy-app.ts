import { cp, mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { flipFuses, FuseV1Options, FuseVersion } from '@electron/fuses';
import { layout, unpackedApp } from './packaged-app.ts';

// Playwright calls this function once it has attached. If the window opened sooner, it could miss the end of the
// first navigation and wait for ever.
const HOLDER = `const { app } = require('electron');
const attached = new Promise((resolve) => (globalThis.__playwright_run = resolve));
const ready = app.whenReady();
app.whenReady = () => attached.then(() => ready);
require('../shipped/app.asar/dist/node/main.js');
`;

/** Playwright drives a copy, outside the checkout, that has Node's inspector and waits for it before it starts. */
export default async function copyApp() {
  const folder = await mkdtemp(path.join(tmpdir(), 'sourcebay-app-'));
  await cp(unpackedApp, folder, { recursive: true, verbatimSymlinks: true });
  const resource = (...names: string[]) => path.join(folder, layout.resources, ...names);
  for (const name of ['app', 'shipped']) await mkdir(resource(name));
  for (const name of ['app.asar', 'app.asar.unpacked'])
    await rename(resource(name), resource('shipped', name));
  await writeFile(resource('app/package.json'), '{ "name": "sourcebay" }');
  await writeFile(resource('app/index.js'), HOLDER);

  process.env.SOURCEBAY_TEST_APP = path.join(folder, layout.executable);
  await flipFuses(process.env.SOURCEBAY_TEST_APP, {
    version: FuseVersion.V1,
    resetAdHocDarwinSignature: true,
    [FuseV1Options.EnableNodeCliInspectArguments]: true,
    [FuseV1Options.OnlyLoadAppFromAsar]: false,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: false,
  });
  return () => rm(folder, { recursive: true, force: true });
}
