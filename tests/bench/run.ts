// npm run bench [-- NAME… --scale 10 --rounds 3]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { projectRoot } from '../support/sandbox.ts';
import { isMissed, targetOf, withUnit, type Finding } from './harness.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: 'string', default: '1' },
    rounds: { type: 'string', default: '5' },
    measure: { type: 'string' },
  },
});

function print(finding: Finding) {
  const { through = 'host', what, value, unit, detail } = finding;
  const verdict = targetOf(finding) && `${isMissed(finding) ? 'MISSED' : 'met'} ${targetOf(finding)}`;
  console.log(`  [${through}] ${what}: ${withUnit(value, unit)}  ${verdict}`);
  if (detail) console.log(`      ${detail}`);
}

// Each benchmark gets a process of its own, so that none inherits another's heap or warm code.
async function measureApart(file: string) {
  const child = fork(
    import.meta.filename,
    ['--measure', file, '--scale', values.scale, '--rounds', values.rounds],
    {
      execArgv: ['--expose-gc'],
      serialization: 'advanced',
    },
  );
  let findings: Finding[] | undefined;
  child.on('message', (message) => (findings = message as Finding[]));
  await once(child, 'close');
  return findings;
}

if (values.measure) {
  const { default: benchmark } = await import(
    pathToFileURL(path.join(import.meta.dirname, values.measure)).href
  );
  const findings = await benchmark({ scale: Number(values.scale), rounds: Number(values.rounds) });
  process.send?.(findings, () => process.exit());
} else {
  const files = readdirSync(import.meta.dirname)
    .filter((file) => file.endsWith('.bench.ts'))
    .filter((file) => positionals.length === 0 || positionals.some((name) => file.startsWith(name)));
  const reports = path.join(projectRoot, '.runtime/bench', `scale-${values.scale}`);
  mkdirSync(reports, { recursive: true });
  for (const file of files) {
    const name = path.basename(file, '.bench.ts');
    console.log(`\n${name}`);
    const report = path.join(reports, `${name}.json`);
    rmSync(report, { force: true });
    const start = performance.now();
    const findings = await measureApart(file);
    if (!findings) {
      console.log('  did not finish');
      process.exitCode = 1;
      continue;
    }
    findings.forEach(print);
    console.log(`  took ${Math.round((performance.now() - start) / 1000)} s`);
    writeFileSync(report, JSON.stringify(findings, null, 2));
  }
}
