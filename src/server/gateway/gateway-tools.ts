import { randomUUID } from 'node:crypto';
import { isSpecType, type Tool } from '@modelcontextprotocol/server';
import type { ProxyTool } from '../../agent/toolbox.ts';
import { SourcebayError } from '../../contract/errors.ts';
import { mayNameToolOf } from '../../pool/tool-names.ts';
import type { CallOptions, RawResult, ServerTool } from '../../pool/types.ts';
import type { HostCore } from '../../host/core.ts';
import type { SessionSources } from '../../host/sources/session-sources.ts';
import { natureOf } from '../../host/tools/call-nature.ts';
import { currentOffer, prepareSources } from '../../host/tools/offer.ts';
import { callSourceTool } from '../../host/tools/source-call.ts';
import type { SourceTool } from '../../host/tools/source-tools.ts';

/** The client adds a prefix of its own. */
export const gatewayName = ({ name }: ProxyTool): string => name.replace(/^mcp__/, '');

/** Clients compile every output schema as they list, and one reference that leads nowhere fails the whole list. */
const isSelfContained = (schema: ServerTool['outputSchema']): boolean =>
  schema?.type === 'object' && !JSON.stringify(schema).includes('"$ref"');

function definitionOf(proxy: ProxyTool, declared?: ServerTool): Tool | null {
  const { annotations, outputSchema, inputSchema } = declared ?? {};
  const definition: unknown = {
    name: gatewayName(proxy),
    description: proxy.description,
    inputSchema,
    annotations,
    ...(isSelfContained(outputSchema) && { outputSchema }),
  };
  return isSpecType.Tool(definition) ? definition : null;
}

/** A workspace's trusted sources, as one session that lasts as long as the gateway. */
export class GatewayTools {
  readonly #core: HostCore;
  readonly #session: SessionSources;
  #table = new Map<string, SourceTool>();
  /** The same array while the tools are the same, since the search index lasts as long as it does. */
  #listed: ProxyTool[] = [];
  /** `null` for one that is left out. */
  readonly #definitions = new WeakMap<ProxyTool, Tool | null>();

  constructor(core: HostCore, workspace: string) {
    this.#core = core;
    this.#session = core.sources.show({ workspace, sessionId: randomUUID() });
  }

  guides(): string[] {
    return currentOffer(this.#session).sources.flatMap(({ slug, guide }) =>
      guide ? `# ${slug}\n\n${guide}` : [],
    );
  }

  /** Why sources offer nothing, for the client's log. */
  outages(): string[] {
    const untrusted = this.#session.entries().filter(({ admission }) => admission.verdict === 'unauthorized');
    return [
      ...untrusted.map(
        ({ source }) => `${source.name}: Not trusted. Run \`sourcebay trust\` in the workspace.`,
      ),
      ...currentOffer(this.#session).unavailable.map(({ source, reason }) => `${source}: ${reason}`),
    ];
  }

  /** Follows the declarations, with a short wait for sources that were never seen. */
  async list(): Promise<ProxyTool[]> {
    await prepareSources(this.#core.pool, this.#session);
    const tools = this.#current();
    if (this.#differsFromList(tools)) {
      this.#table = new Map(tools.map((tool) => [gatewayName(tool.proxy), tool]));
      this.#listed = tools.map(({ proxy }) => proxy);
    }
    return this.#listed;
  }

  changedSinceList(): boolean {
    return this.#differsFromList(this.#current());
  }

  /** One that a strict client would refuse is left out, so that it hides no other. */
  definitionsOf(tools: ProxyTool[]): Tool[] {
    const unknown = tools.filter((tool) => !this.#definitions.has(tool));
    for (const [source, ofSource] of Map.groupBy(unknown, ({ source }) => source)) {
      const declared = new Map(
        this.#session.entry(source).connection?.tools?.map((tool) => [tool.name, tool]),
      );
      for (const proxy of ofSource)
        this.#definitions.set(proxy, definitionOf(proxy, declared.get(proxy.tool)));
    }
    return tools.flatMap((tool) => this.#definitions.get(tool) ?? []);
  }

  async call(name: string, input: Record<string, unknown>, options: CallOptions): Promise<RawResult> {
    if (!this.#table.has(name)) await this.#waitForSourceOf(name, options.signal);
    const tool = this.#table.get(name);
    if (!tool)
      throw new SourcebayError('TOOL_UNKNOWN', [`There is no tool ${name}.`, ...this.outages()].join('\n'));
    // The client has its own approvals, but cannot know which files Sourcebay guards.
    const { caution } = natureOf(this.#core, this.#session.workspace, tool, input);
    if (caution) {
      const what =
        caution === 'declaration' ? 'change which programs run' : 'touch an ignored or secret file';
      throw new SourcebayError(
        'TOOL_DENIED',
        `This call would ${what}, which needs approval in Sourcebay itself.`,
      );
    }
    // Trust and switches are read for each call all the same.
    const catalog = this.#session.workspace.loader.lastSeen();
    return callSourceTool(this.#core, this.#session, tool, input, options, catalog);
  }

  #differsFromList(tools: SourceTool[]): boolean {
    return tools.length !== this.#listed.length || tools.some(({ proxy }, at) => proxy !== this.#listed[at]);
  }

  /** A client may call a tool that it remembers, without listing first. */
  async #waitForSourceOf(name: string, signal?: AbortSignal): Promise<void> {
    const owners = this.#session.entries().filter(({ source }) => mayNameToolOf(`mcp__${name}`, source.slug));
    await this.#session.follow('if-unseen');
    await Promise.all(
      owners.map(({ source }) => this.#core.pool.settled(this.#session.ref, source.name, Infinity, signal)),
    );
    await this.list();
  }

  /** The built-in source is left out: a client has its own way to the project's files. */
  #current(): SourceTool[] {
    const builtIn = this.#session.workspace.catalog().sources.filter(({ scope }) => scope === 'builtin');
    return currentOffer(this.#session, (name) => !builtIn.some((source) => source.name === name)).tools;
  }
}
