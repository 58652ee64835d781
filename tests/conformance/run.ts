// npm run conformance [-- SCENARIO…]
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'rolldown';
import { parse } from 'yaml';
import { nodeBundle } from '../../scripts/bundles.ts';
import { projectRoot, Sandbox } from '../support/sandbox.ts';

const REVISIONS = ['2026-07-28', '2025-11-25'];
const suite = path.join(projectRoot, 'node_modules/@modelcontextprotocol/conformance');

await using sandbox = new Sandbox();
// Bundled, and so quick to start.
await build({
  ...nodeBundle,
  input: path.join(import.meta.dirname, 'client.ts'),
  output: { dir: sandbox.home, entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' },
});

const chosen = process.argv.slice(2);
const command = `"${process.execPath}" client.mjs`;

// `--requirements` would start them all at once, but some measure time and some share a sign-in port.
function passes(scenario: string, revision: string) {
  const args = [
    'client',
    '--command',
    command,
    '--scenario',
    scenario,
    '--spec-version',
    revision,
    '--force',
  ];
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [path.join(suite, 'dist/index.js'), ...args],
    {
      cwd: sandbox.home,
      env: sandbox.env,
      encoding: 'utf8',
    },
  );
  console.log(
    `  ${status === 0 ? 'passed' : 'FAILED'}  ${scenario}  (${/Passed: ([\d/]+)/.exec(stdout + stderr)?.[1]} checks)`,
  );
  if (status !== 0) console.log(stdout, stderr);
  return status === 0;
}

for (const revision of REVISIONS) {
  const required: string[] = parse(
    readFileSync(path.join(suite, `requirements/${revision}.yaml`), 'utf8'),
  ).client;
  const scenarios = required.filter((scenario) => chosen.length === 0 || chosen.includes(scenario));
  console.log(revision);
  const passed = scenarios.filter((scenario) => passes(scenario, revision));
  console.log(`  ${passed.length} of ${scenarios.length} required scenarios pass`);
  if (passed.length < scenarios.length) process.exitCode = 1;
}
