import path from 'node:path';
import { appDataFolder, type Environment, homeFolder } from '../../base/data-folder.ts';
import type { ImportApp } from '../../contract/declarations.ts';
import { SourcebayError } from '../../contract/errors.ts';
import type { FileLayout } from '../declaration-file.ts';
import { dialectOf } from '../dialects/dialect.ts';
import { parseText } from '../formats/parse.ts';
import { readText } from '../project-files.ts';
import { type Found, foundInFile } from './found.ts';

/** Claude Code keeps its history in the same file. */
const LARGEST_USER_FILE = 32 * 1024 * 1024;

export function userFiles(env: Environment): Record<ImportApp, string> {
  const home = homeFolder(env);
  return {
    'claude-desktop': path.join(appDataFolder(env), 'Claude', 'claude_desktop_config.json'),
    'claude-code': path.join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    vscode: path.join(appDataFolder(env), 'Code', 'User', 'mcp.json'),
    cursor: path.join(home, '.cursor', 'mcp.json'),
    codex: path.join(env.CODEX_HOME || path.join(home, '.codex'), 'config.toml'),
    gemini: path.join(home, '.gemini', 'settings.json'),
  };
}

function layoutOf(app: ImportApp, workspace: string): FileLayout {
  if (app === 'claude-desktop')
    return { serversPaths: [['mcpServers']], dialect: dialectOf('claude', 'none') };
  if (app === 'claude-code')
    return {
      // In the order in which Claude Code settles a name that both have.
      serversPaths: [['projects', workspace, 'mcpServers'], ['mcpServers']],
      dialect: dialectOf('claude'),
    };
  const table = app === 'codex' ? 'mcp_servers' : app === 'vscode' ? 'servers' : 'mcpServers';
  return { serversPaths: [[table]], dialect: dialectOf(app) };
}

export function foundInApp(app: ImportApp, env: Environment, workspace: string): Found[] {
  const file = userFiles(env)[app];
  const text = readText(file, LARGEST_USER_FILE);
  if (text === undefined) throw new SourcebayError('NOT_FOUND', `There is no file at ${file}.`);
  return foundInFile(parseText(text, app === 'codex' ? 'toml' : 'jsonc'), layoutOf(app, workspace));
}
