import type { Clock } from '../../base/clock.ts';
import type { ChatItem, ToolItem, Usage } from '../../contract/chat-items.ts';
import type { ChatChange, ChatSnapshot, ChatState } from '../../contract/chat.ts';
import type { SessionRef } from '../../contract/common.ts';
import type { HostEvent } from '../../contract/index.ts';
import { ChatLog } from '../../sessions/chat-log.ts';
import { itemsOf, toolItemOf, unfinishedResult } from '../../sessions/items.ts';
import type { CallPart, CallResult, Entry, Placed, SavedState } from '../../sessions/records.ts';

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const NEW_CHAT: SavedState = {
  title: '',
  mode: 'ask',
  thinking: 'medium',
  usage: NO_USAGE,
  updatedAt: 0,
  loaded: [],
};

const UNDER_WAY: ToolItem['state'][] = ['writing', 'waiting', 'running'];

export function addUsage(total: Usage, more: Usage): Usage {
  const priced = total.cost !== undefined || more.cost !== undefined;
  return {
    input: total.input + more.input,
    output: total.output + more.output,
    cacheRead: total.cacheRead + more.cacheRead,
    cacheWrite: total.cacheWrite + more.cacheWrite,
    ...(priced && { cost: (total.cost ?? 0) + (more.cost ?? 0) }),
  };
}

/** A turn's own items are served from memory, and those before it from the log. */
interface Live {
  firstPosition: number;
  entries: Placed[];
  nextPosition: number;
  items: Map<string, ChatItem>;
}

interface Beginning {
  entries: Placed[];
  position: number;
  change: Partial<SavedState>;
  message?: Entry;
  replacedId?: string;
}

/** One chat as clients follow it: its log, what a running turn adds, and the numbered changes between the two. */
export class Chat {
  readonly ref: SessionRef;
  readonly folder: string;
  readonly log: ChatLog;
  saved = NEW_CHAT;
  readonly #clock: Clock;
  readonly #emit: (event: HostEvent) => void;
  #activity: Pick<ChatState, 'activity' | 'retryAt'> = { activity: 'idle' };
  #sequence = 0;
  #live?: Live;

  constructor(ref: SessionRef, folder: string, clock: Clock, emit: (event: HostEvent) => void) {
    this.ref = ref;
    this.folder = folder;
    this.log = new ChatLog(folder);
    this.#clock = clock;
    this.#emit = emit;
  }

  get running(): boolean {
    return this.#live !== undefined;
  }

  get state(): ChatState {
    const { updatedAt, loaded, ...shown } = this.saved;
    return { ...shown, ...this.#activity };
  }

  /** During a turn: what the model may need, oldest first. */
  get entries(): Placed[] {
    return this.#live?.entries ?? [];
  }

  /** Another process may have written since. */
  async refresh(): Promise<void> {
    if (!this.running) this.saved = (await this.log.state()) ?? this.saved;
  }

  async snapshot(): Promise<ChatSnapshot> {
    for (;;) {
      const live = this.#live;
      const page = await this.log.page({ below: live?.firstPosition });
      if (live !== this.#live) continue;
      const items = [...page.items, ...(live?.items.values() ?? [])].map((item) => ({ ...item }));
      return { ...page, items, state: this.state, sequence: this.#sequence };
    }
  }

  /** Nothing is stored for a chat that has no message yet. */
  async update(change: Partial<SavedState>): Promise<void> {
    this.saved = { ...this.saved, ...change };
    if (this.saved.updatedAt > 0) await this.log.append({ type: 'state', state: this.saved });
    this.#publishState();
    if (change.title && this.saved.updatedAt > 0) this.#announce();
  }

  /** If the log cannot be written, nothing has changed. */
  async begin({ entries, position, change, message, replacedId }: Beginning): Promise<void> {
    const state = { ...this.saved, ...change, updatedAt: this.#clock.now() };
    await this.log.append({ type: 'entry', position, entry: message }, { type: 'state', state });
    this.saved = state;
    this.#live = { firstPosition: position, nextPosition: position, entries, items: new Map() };
    if (replacedId) this.#publish({ type: 'rewind', id: replacedId });
    if (message) this.#place(message);
    this.setActivity('preparing');
    this.#announce();
  }

  end(): void {
    // A fault in saving can leave a call without its result. It is shown as the log will give it.
    for (const item of this.#live?.items.values() ?? []) {
      if (item.kind === 'tool' && UNDER_WAY.includes(item.state))
        this.show({ ...item, ...unfinishedResult(item.state !== 'writing'), progress: undefined });
    }
    this.#live = undefined;
    this.setActivity('idle');
    this.#announce();
  }

  setActivity(activity: ChatState['activity'], retryAt?: number): void {
    if (activity === this.#activity.activity) return;
    this.#activity = { activity, ...(retryAt && { retryAt }) };
    this.#publishState();
  }

  async record(entry: Entry, change: Partial<SavedState> = {}): Promise<void> {
    const usage =
      'usage' in entry && entry.usage ? addUsage(this.saved.usage, entry.usage) : this.saved.usage;
    this.saved = { ...this.saved, ...change, usage, updatedAt: this.#clock.now() };
    const position = this.#place(entry);
    this.#publishState();
    await this.log.append({ type: 'entry', position, entry }, { type: 'state', state: this.saved });
  }

  async recordResult(call: CallPart, at: number, result: CallResult): Promise<void> {
    call.result = result;
    this.show(toolItemOf(call, at, result));
    await this.log.append({ type: 'result', itemId: call.itemId, result });
  }

  /** For clients alone; the log does not get it. */
  show(item: ChatItem): void {
    this.#live?.items.set(item.id, { ...item });
    this.#publish({ type: 'put', item });
  }

  appendText(id: string, field: 'text' | 'thinking', text: string): void {
    const item = this.#live?.items.get(id);
    if (item?.kind === 'assistant') item[field] += text;
    this.#publish({ type: 'append', id, field, text });
  }

  /** Takes back an item that was shown but not recorded, and those after it. */
  withdraw(id: string): void {
    const items = this.#live?.items;
    if (!items?.has(id)) return;
    const ids = [...items.keys()];
    for (const later of ids.slice(ids.indexOf(id))) items.delete(later);
    this.#publish({ type: 'rewind', id });
  }

  #place(entry: Entry): number {
    if (!this.#live) throw new Error('No turn is running.');
    const position = this.#live.nextPosition++;
    this.#live.entries.push({ ...entry, position });
    const [item, ...calls] = itemsOf(entry);
    this.show(item);
    for (const call of calls) this.show({ ...call, state: 'writing', content: [] });
    return position;
  }

  #publish(change: ChatChange): void {
    this.#emit({ name: 'chat.changed', payload: { ...this.ref, sequence: ++this.#sequence, change } });
  }

  #publishState(): void {
    this.#publish({ type: 'state', state: this.state });
  }

  #announce(): void {
    const { title, updatedAt } = this.saved;
    this.#emit({ name: 'chat.listed', payload: { ...this.ref, title, updatedAt, running: this.running } });
  }
}
