import { setMaxListeners } from 'node:events';
import { rm } from 'node:fs/promises';
import type { Redactor } from '../../base/redaction.ts';
import type { UserItem } from '../../contract/chat-items.ts';
import type { ChatSnapshot, OutgoingMessage } from '../../contract/chat.ts';
import { SourcebayError } from '../../contract/errors.ts';
import type { ToolResult } from '../../contract/tool-result.ts';
import { claimChat } from '../../sessions/claim.ts';
import { callsOf, type Placed, type SavedState } from '../../sessions/records.ts';
import type { Model } from '../backend.ts';
import { maskedFailure } from '../masked-failure.ts';
import type { ModelDirectory } from '../models/directory.ts';
import type { Toolbox } from '../toolbox.ts';
import { storeAttachments } from './attachments.ts';
import type { Chat } from './chat.ts';
import { compact } from './compaction.ts';
import { Transcript } from './transcript.ts';
import { stamp, type TurnContext } from './turn-context.ts';
import { runTurn } from './turn.ts';

const LONGEST_TITLE = 60;

export interface ChatServices extends Pick<TurnContext, 'clock' | 'watchQuestions'> {
  redactor: Redactor;
  models: ModelDirectory;
  openToolbox(): Toolbox;
  readResource(resource: OutgoingMessage['resources'][number]): Promise<ToolResult>;
}

/** How a turn starts: with a new message, in place of an entry and those after it, or both. */
interface Opening {
  /** In place of a conversation with the model. */
  work?(turn: TurnContext): Promise<unknown>;
  message?: UserItem;
  replaced?: Placed;
}

function titleOf({ text, attachments }: UserItem): string {
  const letters = [
    ...(text.trim() || (attachments[0]?.name ?? '')).slice(0, 500).replace(/\s+/g, ' ').toWellFormed(),
  ];
  return letters.length > LONGEST_TITLE
    ? `${letters.slice(0, LONGEST_TITLE - 1).join('')}…`
    : letters.join('');
}

const isAnswer = (entry: Placed): boolean =>
  entry.kind === 'assistant' && ['done', 'truncated'].includes(entry.state) && callsOf(entry).length === 0;

/** What clients can do to a chat. Their requests take effect one at a time, in the order in which they came. */
export class ChatRunner {
  readonly chat: Chat;
  readonly #services: ChatServices;
  #queue: Promise<unknown> = Promise.resolve();
  #turn?: { controller: AbortController; ended: Promise<void> };

  constructor(chat: Chat, services: ChatServices) {
    this.chat = chat;
    this.#services = services;
  }

  open(): Promise<ChatSnapshot> {
    return this.#inOrder(() => this.chat.refresh().then(() => this.chat.snapshot()));
  }

  update(change: Partial<SavedState>): Promise<void> {
    const { chat } = this;
    return this.#inOrder(async () => {
      await chat.refresh();
      if (chat.running || chat.saved.updatedAt === 0) return chat.update(change);
      // A turn in another process would neither see the change nor keep it.
      const release = await claimChat(chat.folder);
      await chat.update(change).finally(release);
    });
  }

  async send(outgoing: OutgoingMessage): Promise<void> {
    const { clock, readResource } = this.#services;
    // Read out of turn, so that a slow source does not hold up opening the chat.
    const resources = await Promise.all(
      outgoing.resources.map(async (resource) => ({ ...resource, result: await readResource(resource) })),
    );
    return this.#start(async (model) => {
      const edited = outgoing.replaces === undefined ? undefined : await this.#userMessage(outgoing.replaces);
      const added = await storeAttachments(outgoing, resources, this.chat.folder, model);
      const attachments = [...(edited?.attachments ?? []), ...added];
      if (!outgoing.text.trim() && attachments.length === 0)
        throw new SourcebayError('INVALID_INPUT', 'The message is empty.');
      return {
        message: { kind: 'user', ...stamp(clock), text: outgoing.text, attachments },
        replaced: edited,
      };
    });
  }

  retry(): Promise<void> {
    return this.#start(async () => {
      let replaced: Placed | undefined;
      for await (const entry of this.chat.log.entries()) {
        // Only a summary that the user asked for can fail after a finished reply, and that reply must stay.
        if (replaced?.kind === 'failure' && isAnswer(entry)) return { replaced, work: compact };
        // What tools did cannot be taken back, so the model goes on from their results.
        if (entry.kind === 'user' || callsOf(entry).length > 0) return { replaced };
        if (entry.kind === 'assistant' || entry.kind === 'failure') replaced = entry;
      }
      throw new SourcebayError('NOT_FOUND', 'This chat has no message to answer.');
    });
  }

  compact(): Promise<void> {
    return this.#start(async () => {
      if (this.chat.saved.updatedAt === 0)
        throw new SourcebayError('NOT_FOUND', 'This chat has nothing to summarise.');
      return { work: compact };
    });
  }

  stop(): Promise<void> {
    return this.#inOrder(() => this.#halt());
  }

  delete(): Promise<void> {
    return this.#inOrder(async () => {
      await this.#halt();
      const release = await claimChat(this.chat.folder);
      await rm(this.chat.folder, { recursive: true, force: true, maxRetries: 3 }).finally(release);
    });
  }

  #inOrder<Value>(work: () => Promise<Value>): Promise<Value> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #halt(): Promise<void> {
    this.#turn?.controller.abort();
    await this.#turn?.ended;
  }

  async #userMessage(id: string): Promise<Placed & UserItem> {
    for await (const entry of this.chat.log.entries())
      if (entry.id === id && entry.kind === 'user') return entry;
    throw new SourcebayError('NOT_FOUND', 'That message is no longer in the chat.');
  }

  readonly #converse = async (turn: TurnContext): Promise<void> => {
    const toolbox = this.#services.openToolbox();
    await runTurn(turn, toolbox).finally(() => toolbox.close());
  };

  #start(prepare: (model: Model) => Promise<Opening>): Promise<void> {
    const { chat } = this;
    return this.#inOrder(async () => {
      if (chat.running)
        throw new SourcebayError('BUSY', 'A reply is under way in this chat. Wait for it, or stop it.');
      await chat.refresh();
      const model = await this.#services.models.open(chat.saved.model);
      const release = await claimChat(chat.folder);
      let opening: Opening;
      try {
        opening = await prepare(model);
        await this.#begin(model, opening);
      } catch (error) {
        await release();
        throw error;
      }
      const controller = new AbortController();
      const { signal } = controller;
      // Every parallel call listens for a stop.
      setMaxListeners(0, signal);
      const { clock, watchQuestions } = this.#services;
      const transcript = new Transcript(chat.folder, model);
      const turn = { chat, model, signal, clock, watchQuestions, transcript };
      const ended = (opening.work ?? this.#converse)(turn)
        .catch((error: unknown) => (signal.aborted ? undefined : this.#recordFailure(error)))
        .finally(release)
        // Where the log cannot be written, clients have been shown the failure all the same.
        .catch(() => undefined)
        .then(() => chat.end());
      this.#turn = { controller, ended };
    });
  }

  async #begin(model: Model, { message, replaced }: Opening): Promise<void> {
    const { chat } = this;
    const entries = await chat.log.context(replaced?.position);
    const position = replaced?.position ?? (entries.at(-1)?.position ?? -1) + 1;
    const title = chat.saved.title || (message ? titleOf(message) : '');
    const change = { title, model: model.ref, ...(replaced && { context: undefined }) };
    await chat.begin({ entries, position, change, message, replacedId: replaced?.id });
  }

  #recordFailure(error: unknown): Promise<void> {
    const { clock, redactor } = this.#services;
    return this.chat.record({ kind: 'failure', ...stamp(clock), failure: maskedFailure(error, redactor) });
  }
}
