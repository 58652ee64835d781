import { estimateTokens } from '../../base/tokens.ts';
import type { Model, ToolDefinition } from '../backend.ts';
import type { OfferedSource, ProxyTool, ToolSet } from '../toolbox.ts';
import { define, type Defined } from './definitions.ts';
import { indexOfTools } from './tool-index.ts';
import { searchTool } from './tool-search.ts';

/** OpenAI's cap. Other providers take more, but a chat may change model at any message. */
const MOST_TOOLS = 128;
const WHOLE_SET_TOKENS = 10_000;
const SHARE_OF_WINDOW = 0.25;

/** What one request tells the model about tools. */
export interface Offer {
  definitions: ToolDefinition[];
  tokens: number;
  /** Present where the set is too large to be sent whole. */
  index?: string;
  /** The sources whose guide and instructions go with the request. */
  explained: OfferedSource[];
  setAside: { name: string; problem: string }[];
}

/** Results that spilled point to these tools, so they must be there without a search. */
const alwaysLoaded = ({ name }: ProxyTool): boolean => name.startsWith('result_');

/** By the list, which stays the same array from one message and chat to the next. */
const indexes = new WeakMap<ProxyTool[], string>();

function indexOf(tools: ProxyTool[]): string {
  const index = indexes.get(tools) ?? indexOfTools(tools);
  indexes.set(tools, index);
  return index;
}

/** Decides which definitions a request carries: all of a small set, or those that the model has loaded. */
export class ToolShelf {
  tools: ProxyTool[] = [];
  #loaded: string[];
  /** Made at the first need, which a chat's first request does not have. */
  #byName?: Map<string, ProxyTool>;
  /** Asked for since the last request, and so owed to the next. */
  readonly #fresh = new Set<string>();
  readonly #model: Pick<Model, 'dialect' | 'contextWindow'>;

  constructor(model: Pick<Model, 'dialect' | 'contextWindow'>, loaded: string[]) {
    this.#model = model;
    this.#loaded = loaded;
  }

  get loaded(): string[] {
    return this.#loaded;
  }

  find(name: string): ProxyTool | undefined {
    if (name === searchTool.name) return searchTool;
    this.#byName ??= new Map(this.tools.map((tool) => [tool.name, tool]));
    return this.#byName.get(name);
  }

  define(tool: ProxyTool): Defined {
    return define(tool, this.#model.dialect);
  }

  /** Gives the reason where the tool cannot be offered. */
  load(tool: ProxyTool): string | undefined {
    const { problem } = this.define(tool);
    if (!problem) this.remember(tool.name);
    return problem;
  }

  /** New names go last, so that what a provider has cached stays in place. */
  remember(name: string): void {
    this.#fresh.add(name);
    if (!this.#loaded.includes(name)) this.#loaded = [...this.#loaded, name].slice(-2 * MOST_TOOLS);
  }

  offer(set: ToolSet): Offer {
    this.#stock(set);
    const whole = this.#fitsWhole(set);
    const tools = whole ? this.tools : this.#loadedTools();
    this.#fresh.clear();
    const inUse = new Set(tools.map(({ source }) => source));
    const explained = set.sources.filter(({ name }) => inUse.has(name));
    const offer: Offer = { definitions: [], tokens: 0, explained, setAside: [] };
    for (const tool of tools) {
      const defined = this.define(tool);
      if (defined.problem !== undefined) offer.setAside.push({ name: tool.name, problem: defined.problem });
      else {
        offer.definitions.push(defined.definition);
        offer.tokens += defined.tokens;
      }
    }
    if (!whole) offer.index = indexOf(this.tools);
    return offer;
  }

  #stock({ tools }: ToolSet): void {
    if (tools === this.tools) return;
    this.tools = tools;
    this.#byName = undefined;
  }

  #cost(tool: ProxyTool): number {
    const defined = this.define(tool);
    return defined.problem === undefined ? defined.tokens : 0;
  }

  #fitsWhole({ sources }: ToolSet): boolean {
    if (this.tools.length > MOST_TOOLS) return false;
    let left = Math.min(WHOLE_SET_TOKENS, this.#model.contextWindow * SHARE_OF_WINDOW);
    for (const { guide = '', instructions = '' } of sources) left -= estimateTokens(guide + instructions);
    return this.tools.every((tool) => (left -= this.#cost(tool)) >= 0);
  }

  /** Over the cap or the budget, those that were loaded first make room. */
  #loadedTools(): ProxyTool[] {
    const fixed = [searchTool, ...this.tools.filter(alwaysLoaded)];
    const loaded = this.#loaded
      .flatMap((name) => this.find(name) ?? [])
      .filter((tool) => !fixed.includes(tool));
    const kept = new Set(loaded);
    let left = loaded.reduce(
      (room, tool) => room - this.#cost(tool),
      this.#model.contextWindow * SHARE_OF_WINDOW,
    );
    const isFresh = ({ name }: ProxyTool): boolean => this.#fresh.has(name);
    for (const tool of [...loaded.filter((tool) => !isFresh(tool)), ...loaded.filter(isFresh)]) {
      if (fixed.length + kept.size <= MOST_TOOLS && (left >= 0 || isFresh(tool))) break;
      kept.delete(tool);
      left += this.#cost(tool);
      this.#loaded = this.#loaded.filter((name) => name !== tool.name);
    }
    return [...fixed, ...kept];
  }
}
