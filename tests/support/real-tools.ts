import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { ProxyTool } from '../../src/agent/toolbox.ts';
import { writePrivateFile } from '../../src/base/files.ts';
import { proxyToolName } from '../../src/pool/tool-names.ts';
import { extraPackages } from './extra-packages.ts';
import { realServer, Sandbox } from './sandbox.ts';

const installServers = () =>
  extraPackages(
    '@modelcontextprotocol/server-github@2025.4.8',
    '@playwright/mcp@0.0.88',
    '@notionhq/notion-mcp-server@2.5.2',
    'chrome-devtools-mcp@1.17.0',
  );

/** Declarations of seven published servers. Only list their tools: a call could reach the network. */
export async function realServerDeclarations(folder: string) {
  const modules = await installServers();
  const node = (...args: string[]) => ({
    command: process.execPath,
    args,
    env: {} as Record<string, string>,
  });
  const bin = async (name: string, command: string) => {
    const manifest = JSON.parse(await readFile(path.join(modules, name, 'package.json'), 'utf8'));
    return path.join(modules, name, manifest.bin[command]);
  };
  return {
    everything: node(realServer('everything')),
    filesystem: node(realServer('filesystem'), folder),
    memory: node(realServer('memory')),
    github: node(await bin('@modelcontextprotocol/server-github', 'mcp-server-github')),
    playwright: node(await bin('@playwright/mcp', 'playwright-mcp')),
    notion: node(await bin('@notionhq/notion-mcp-server', 'notion-mcp-server')),
    'chrome-devtools': {
      ...node(
        await bin('chrome-devtools-mcp', 'chrome-devtools-mcp'),
        '--no-usage-statistics',
        '--no-performance-crux',
      ),
      env: { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1', CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1' },
    },
  };
}

type Launch = { command: string; args: string[]; env: Record<string, string> };

/** What some servers list, asked once and then kept beside their packages. */
export async function listedTools(
  modules: string,
  declare: (folder: string) => Promise<Record<string, Launch>> | Record<string, Launch>,
): Promise<ProxyTool[]> {
  const saved = path.join(modules, '../tools.json');
  if (existsSync(saved)) return JSON.parse(await readFile(saved, 'utf8'));
  await using sandbox = new Sandbox();
  const tools: ProxyTool[] = [];
  for (const [source, launch] of Object.entries(await declare(sandbox.workspace))) {
    const client = new Client({ name: 'tool-lister', version: '1' });
    const env = { ...sandbox.env, ...launch.env };
    await client.connect(
      new StdioClientTransport({ ...launch, env, cwd: sandbox.workspace, stderr: 'ignore' }),
    );
    for (const { name, description = '', inputSchema } of (await client.listTools()).tools) {
      tools.push({ name: proxyToolName(source, name), source, tool: name, description, inputSchema });
    }
    await client.close();
  }
  await writePrivateFile(saved, JSON.stringify(tools));
  return tools;
}

export const realTools = async () => listedTools(await installServers(), realServerDeclarations);
