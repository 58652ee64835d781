import { execFile } from 'node:child_process';
import { globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { cliPath, Sandbox } from '../../support/sandbox.ts';

async function listSources({ env, workspace }: Sandbox, TMPDIR: string) {
  const args = [cliPath, 'sources', 'list', '--json'];
  const options = { cwd: workspace, env: { ...env, TMPDIR, TEMP: TMPDIR } };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, options);
  expect(stderr).toBe('');
  return JSON.parse(stdout).sources.map(({ name }: { name: string }) => name);
}

test('a command gives the same answer with no compiled code, with it, with it damaged, and with nowhere to keep it', async () => {
  await using sandbox = new Sandbox({ '.mcp.json': { mcpServers: { notes: { command: 'notes' } } } });
  expect(await listSources(sandbox, sandbox.home)).toEqual(['notes', 'workspace']);
  const caches = globSync(path.join(sandbox.home, 'sourcebay-code-*/*'));
  expect(caches.length).toBeGreaterThan(0);
  expect(await listSources(sandbox, sandbox.home)).toEqual(['notes', 'workspace']);

  const damaged = caches.map((file) => {
    const bytes = readFileSync(file).fill(0xff, statSync(file).size >> 1, statSync(file).size - 8);
    writeFileSync(file, bytes);
    return bytes;
  });
  expect(await listSources(sandbox, sandbox.home)).toEqual(['notes', 'workspace']);
  expect(caches.filter((file, index) => readFileSync(file).equals(damaged[index]))).toEqual([]);

  expect(await listSources(sandbox, caches[0])).toEqual(['notes', 'workspace']);
});

// Kept code is run with no module loader behind it.
test('the bundle loads everything with require', () => {
  const chunks = globSync(path.join(path.dirname(cliPath), '*.js'));
  const importing = chunks.filter((file) => /(?<![\w.`]|`await )import\(/.test(readFileSync(file, 'utf8')));
  expect([chunks.length > 0, importing]).toEqual([true, []]);
});
