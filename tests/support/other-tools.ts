import path from 'node:path';
import { extraPackages } from './extra-packages.ts';
import { listedTools } from './real-tools.ts';

/** Named, so that the list does not depend on the defaults of this server. */
const SUPABASE_FEATURES = '--features=account,database,debugging,development,functions,branching,storage';

/** Each server's package, version and entry file, and the variables that it will not start without. */
const SERVERS: Record<string, [name: string, version: string, entry: string, variables?: string]> = {
  slack: [
    '@modelcontextprotocol/server-slack',
    '2025.4.25',
    'dist/index.js',
    'SLACK_BOT_TOKEN SLACK_TEAM_ID',
  ],
  'google-maps': [
    '@modelcontextprotocol/server-google-maps',
    '0.6.2',
    'dist/index.js',
    'GOOGLE_MAPS_API_KEY',
  ],
  hubspot: ['@hubspot/mcp-server', '0.4.0', 'dist/index.js', 'PRIVATE_APP_ACCESS_TOKEN'],
  airtable: ['airtable-mcp-server', '1.14.0', 'dist/main.js', 'AIRTABLE_API_KEY'],
  kubernetes: ['mcp-server-kubernetes', '4.1.7', 'dist/index.js'],
  amap: ['@amap/amap-maps-mcp-server', '0.0.8', 'build/index.js', 'AMAP_MAPS_API_KEY'],
  chart: ['@antv/mcp-server-chart', '0.9.10', 'build/index.js'],
  supabase: ['@supabase/mcp-server-supabase', '0.13.0', 'dist/cli.js', 'SUPABASE_ACCESS_TOKEN'],
  asana: ['@roychri/mcp-server-asana', '1.8.0', 'dist/index.js', 'ASANA_ACCESS_TOKEN'],
  'ios-simulator': ['ios-simulator-mcp', '2.1.0', 'build/index.js'],
};

/** The tools of ten more published servers, one of them in Chinese. They list them without the network. */
export async function otherTools() {
  const modules = await extraPackages(
    ...Object.values(SERVERS).map(([name, version]) => `${name}@${version}`),
  );
  const launches = Object.entries(SERVERS).map(([source, [name, , entry, variables]]) => {
    const args = [path.join(modules, name, entry), ...(source === 'supabase' ? [SUPABASE_FEATURES] : [])];
    const env = Object.fromEntries(variables?.split(' ').map((variable) => [variable, 'none']) ?? []);
    return [source, { command: process.execPath, args, env }];
  });
  return listedTools(modules, () => Object.fromEntries(launches));
}
