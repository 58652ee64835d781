import type { Undo } from '../../base/clock.ts';
import type { Question } from '../../contract/pending.ts';
import type { ToolProgress } from '../../contract/tool-result.ts';
import { toolItemOf } from '../../sessions/items.ts';
import type { CallPart, CallResult } from '../../sessions/records.ts';
import { HOST_SOURCE, type ToolCall } from '../toolbox.ts';
import type { AskedCall } from './reply-stream.ts';
import type { TurnContext } from './turn-context.ts';

const RUNNING: CallResult = { state: 'running', content: [], files: [] };

function waitsFor({ itemId, source, arguments: input }: CallPart, question: Question): boolean {
  if (question.callId && !question.shared) return question.callId === itemId;
  // The host's own tools name the source that they are about.
  return question.source === (source === HOST_SOURCE ? (input.source ?? input.name) : source);
}

/** Shows a call while it is under way, and times it. The time that the user takes to answer is not the call's. */
export class LiveCall {
  /** Absent unless the call got past the gate. */
  durationMs?: number;
  readonly #turn: TurnContext;
  readonly #asked: AskedCall;
  readonly #unwatch: Undo;
  #questions: Question[] = [];
  /** Questions that cannot be this call's, since it made progress while they were open. */
  readonly #ruledOut = new Set<Question>();
  #waiting = false;
  #countedTo = 0;
  #progress?: ToolProgress;
  #ended = false;

  constructor(turn: TurnContext, asked: AskedCall) {
    this.#turn = turn;
    this.#asked = asked;
    this.#unwatch = turn.watchQuestions((open) => {
      this.#questions = open.filter((question) => waitsFor(asked.call, question));
      if (this.#noteWaiting()) this.#show();
    });
  }

  readonly hooks: Pick<ToolCall, 'onStart' | 'onProgress'> = {
    onStart: async () => {
      await this.#turn.chat.recordResult(this.#asked.call, this.#asked.at, RUNNING);
      this.#turn.signal.throwIfAborted();
      this.#count();
      this.durationMs = 0;
      if (this.#waiting) this.#show();
    },
    onProgress: (progress) => {
      if (this.#ended) return;
      this.#progress = progress;
      for (const question of this.#questions) if (question.shared) this.#ruledOut.add(question);
      this.#noteWaiting();
      this.#show();
    },
  };

  end(): void {
    this.#ended = true;
    this.#unwatch();
    this.#count();
  }

  /** True if that has changed. */
  #noteWaiting(): boolean {
    const before = this.#waiting;
    this.#count();
    this.#waiting = this.#questions.some((question) => !this.#ruledOut.has(question));
    return this.#waiting !== before;
  }

  #count(): void {
    const now = this.#turn.clock.now();
    if (this.durationMs !== undefined && !this.#waiting) this.durationMs += now - this.#countedTo;
    this.#countedTo = now;
  }

  #show(): void {
    const { call, at } = this.#asked;
    const state = this.#waiting ? 'waiting' : call.result ? 'running' : 'writing';
    this.#turn.chat.show({ ...toolItemOf(call, at, { ...RUNNING, state }), progress: this.#progress });
  }
}
