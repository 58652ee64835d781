// Rebuilds on every change. The page reloads for its own changes; the app restarts for the rest.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { watch, type BuildOptions } from 'rolldown';
import { build } from 'vite';
import { nodeBundle, pageBundle, preloadBundle } from './bundles.ts';

const electron: string = createRequire(import.meta.url)('electron');
let app: ChildProcess | undefined;
let restarts = Promise.resolve();

function start(): void {
  app = spawn(electron, ['.', ...process.argv.slice(2)], { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  app.on('exit', (code) => process.exit(code ?? 1));
}

async function restart(): Promise<void> {
  if (!app) return;
  app.removeAllListeners('exit').send('quit');
  await once(app, 'exit');
  start();
}

async function watchBundle(options: BuildOptions): Promise<void> {
  const built = Promise.withResolvers<undefined>();
  watch({ ...options, output: { ...options.output, sourcemap: true } }).on('event', (event) => {
    if (event.code === 'ERROR') console.error(event.error.message);
    if (event.code !== 'BUNDLE_END') return;
    built.resolve(undefined);
    restarts = restarts.then(restart);
  });
  await built.promise;
}

async function watchPage(): Promise<void> {
  const built = Promise.withResolvers<undefined>();
  const writeBundle = (): void => {
    built.resolve(undefined);
    app?.send('reload');
  };
  await build({
    ...pageBundle,
    plugins: [{ name: 'reload', writeBundle }],
    build: { ...pageBundle.build, watch: {}, minify: false, sourcemap: 'inline' },
  });
  await built.promise;
}

await Promise.all([watchBundle(nodeBundle), watchBundle(preloadBundle), watchPage()]);
await restarts;
start();
