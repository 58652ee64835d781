import { InvalidArgumentError, type Command } from 'commander';
import type { ProxyTool } from '../../agent/toolbox.ts';
import { messageOf } from '../../contract/errors.ts';
import { withNextStep } from '../next-step.ts';
import { print, printJson, printTable, tell } from '../output.ts';
import { withHost } from '../with-host.ts';
import { workspaceOf } from '../workspace-option.ts';

const SEARCH_RESULTS = 10;

/** `use` gets them before the servers are stopped, which can take a while. */
function withTools(workspace: string, use: (tools: ProxyTool[]) => void): Promise<void> {
  return withHost(workspace, async ({ core, request }, ref) => {
    const { currentOffer, prepareSources } = await import('../../host/tools/offer.ts');
    const session = core.sources.session(ref);
    const progress = setTimeout(() => {
      const starting = session.entries().filter(({ connection }) => connection?.state === 'pending');
      if (process.stderr.isTTY) tell(`Starting ${starting.map(({ source }) => source.name).join(', ')}…`);
    }, 1000);
    await prepareSources(core.pool, session, { patient: true }).finally(() => clearTimeout(progress));
    for (const { name, file, state, error } of (await request('status.get', ref)).rows) {
      if (error) tell(`${name ?? file}: ${withNextStep(error)}`);
      else if (state === 'unauthorized') tell(`${name}: not trusted. Approve it with \`sourcebay trust\`.`);
    }
    use(currentOffer(session).tools.map(({ proxy }) => proxy));
  });
}

function show(tools: ProxyTool[], { json }: { json?: boolean }): void {
  if (json) return printJson(tools);
  printTable(
    ['NAME', 'DESCRIPTION'],
    tools.map(({ name, description }) => [name, description]),
  );
}

function parseObject(text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
  if (value instanceof Object && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new InvalidArgumentError('The arguments must be one JSON object.');
}

function callTool(workspace: string, name: string, input: Record<string, unknown>): Promise<void> {
  return withHost(workspace, async (host, session) => {
    // Nobody is there to fill in a server's form.
    host.core.questions.changed.on(
      ([first]) => first && host.core.questions.answer(first.id, { decision: 'deny' }),
    );
    const { content, isError } = await host.request('tools.call', { ...session, name, arguments: input });
    const text = content
      .map((block) => (block.type === 'text' ? block.text : `[${block.mimeType} image]`))
      .join('\n');
    (isError ? tell : print)(text);
    if (isError) process.exitCode = 1;
  });
}

export function addToolCommands(program: Command): void {
  const tools = program.command('tools').description('List, search and call the tools of trusted sources');
  tools
    .command('list')
    .description('List every tool; a source that fails is reported on stderr')
    .option('--json', 'print JSON, with input schemas')
    .addHelpText('after', '\nExample:\n  sourcebay tools list --json')
    .action((options: { json?: boolean }, command: Command) =>
      withTools(workspaceOf(command), (all) => show(all, options)),
    );
  tools
    .command('search')
    .description('Find tools by name or by need, best first')
    .argument('<query...>', 'what you want to do')
    .option('--json', 'print JSON, with input schemas')
    .addHelpText('after', '\nExample:\n  sourcebay tools search "rename a file"')
    .action(async (words: string[], options: { json?: boolean }, command: Command) => {
      const { rankTools } = await import('../../agent/tool-ranking.ts');
      await withTools(workspaceOf(command), (all) =>
        show(rankTools(all, words.join(' ')).slice(0, SEARCH_RESULTS), options),
      );
    });
  tools
    .command('call')
    .description('Call a tool and print what a model would get; typing it is the approval')
    .argument('<name>', 'as `tools list` prints it')
    .argument('[json]', 'the arguments', parseObject, {})
    .addHelpText('after', `\nExample:\n  sourcebay tools call mcp__everything__echo '{"message": "hello"}'`)
    .action((name: string, input: Record<string, unknown>, _options: unknown, command: Command) =>
      callTool(workspaceOf(command), name, input),
    );
}
