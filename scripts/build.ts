// `npm run build -- node` skips the page, for work on the command or the host.
import { rm, writeFile } from 'node:fs/promises';
import { build } from 'rolldown';
import { nodeBundle, pageBundle, preloadBundle } from './bundles.ts';
import { noticesFor } from './notices.ts';

await rm('dist/node', { recursive: true, force: true });
await Promise.all([
  build(nodeBundle).then(({ output }) => writeFile('dist/node/licenses.md', noticesFor(output))),
  build(preloadBundle),
  process.argv[2] !== 'node' && import('vite').then((vite) => vite.build(pageBundle)),
]);
