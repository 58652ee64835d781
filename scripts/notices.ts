import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { RolldownOutput } from 'rolldown';

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(path.join(folder, entry.name), 'utf8').trim());
  return [`## ${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Bundling copies other people's code, and their licences ask to travel with it. */
export function noticesFor(output: RolldownOutput['output']): string {
  const folders = output
    .flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))
    .flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file.replaceAll('\\', '/'))?.[0] ?? []);
  return `# Bundled packages\n\n${[...new Set(folders)].sort().map(noticeOf).join('\n\n')}\n`;
}
