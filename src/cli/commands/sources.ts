import { type Command, Option } from 'commander';
import { workspaceOf } from '../workspace-option.ts';
import type { AddOptions, RemoveOptions } from './sources-edit.ts';

function usageFault({ url, openapi, baseUrl, auth, file }: AddOptions, launch: string[]): string | undefined {
  if ([url, openapi, launch[0]].filter((given) => given !== undefined).length !== 1) {
    return 'give exactly one of --url URL, --openapi SPEC and -- COMMAND';
  }
  if (!openapi && (baseUrl ?? auth)) return '--base-url and --auth go with --openapi';
  return openapi && file ? 'an API source is a folder under sources/, so --file does not apply' : undefined;
}

export function addSourceCommands(sources: Command): void {
  sources
    .command('list')
    .description('List what the workspace declares. Starts nothing')
    .option('--json', 'print {sources, problems}')
    .option('--resolve', 'add the expanded launch values, never one from the vault')
    .action(async (options: { json?: boolean; resolve?: boolean }, command: Command) => {
      const { listSources } = await import('./sources-list.ts');
      listSources(workspaceOf(command), process.env, options);
    });

  sources
    .command('add')
    .description('Declare an MCP server, or make an API source from an OpenAPI description')
    .argument('<name>')
    .argument('[command...]', 'after --, the command of a stdio server and its arguments')
    .option('--file <path>', 'the declaration file, relative to the workspace (default: .mcp.json)')
    .option('--url <url>', 'the address of a remote server')
    .option('--openapi <spec>', 'the file or URL of an OpenAPI description')
    .option('--base-url <url>', "instead of the description's own")
    .addOption(
      new Option('--auth <type>', "instead of the description's own").choices([
        'none',
        'bearer',
        'header',
        'query',
        'basic',
        'oauth',
      ]),
    )
    .showHelpAfterError("A server's own options go after --, as in: sources add NAME -- npx -y PACKAGE")
    .action(async (name: string, launch: string[], options: AddOptions, command: Command) => {
      const fault = usageFault(options, launch);
      if (fault) command.error(`error: ${fault}`);
      const { addSource } = await import('./sources-edit.ts');
      await addSource(workspaceOf(command), name, launch, options);
    });

  sources
    .command('remove')
    .description('Delete a declaration, and the secrets stored for it')
    .argument('<name>')
    .option('--file <path>', 'the file to remove it from, where several declare the name')
    .option('--allow-lossy', 'also if a comment inside the entry goes with it')
    .action(async (name: string, options: RemoveOptions, command: Command) => {
      const { removeSource } = await import('./sources-edit.ts');
      await removeSource(workspaceOf(command), name, options);
    });
}
