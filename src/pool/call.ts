import { orAbort } from '../base/abort.ts';
import type { Clock, Undo } from '../base/clock.ts';
import { SourcebayError } from '../contract/errors.ts';
import type { ToolProgress } from '../contract/tool-result.ts';
import type { CallOptions, Elicitation, ElicitationAnswer } from './types.ts';

export function cancelled(): SourcebayError {
  return new SourcebayError('CANCELLED', 'The call was cancelled.');
}

interface OpenQuestion {
  asker: Call;
  holders: Call[];
  orphaned: AbortController;
}

/** One request in flight. It times out on silence; progress and waiting on the user stop that clock. */
export class Call {
  readonly sessionId: string;
  readonly #clock: Clock;
  readonly #timeoutMs: number;
  readonly #options: CallOptions;
  readonly #controller = new AbortController();
  readonly #cancel = (): void => this.fail(cancelled());
  readonly #questions = new Set<OpenQuestion>();
  #disarm?: Undo;
  #ended = false;

  constructor(sessionId: string, clock: Clock, timeoutMs: number, options: CallOptions) {
    this.sessionId = sessionId;
    this.#clock = clock;
    this.#timeoutMs = timeoutMs;
    this.#options = options;
    if (options.signal?.aborted) this.#cancel();
    options.signal?.addEventListener('abort', this.#cancel);
    this.#rearm();
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get asking(): boolean {
    return this.#questions.values().some(({ asker }) => asker === this);
  }

  progress({ progress, total, message }: ToolProgress): void {
    this.#rearm();
    this.#options.onProgress?.({ progress, total, message });
  }

  /** Any of `siblings` may be the real asker, so the question stops their clocks too, and lasts until all have ended. */
  async ask(
    question: Elicitation,
    withdrawn: AbortSignal = this.signal,
    siblings: Call[] = [],
  ): Promise<ElicitationAnswer> {
    if (!this.#options.onElicit) return { action: 'decline' };
    const open: OpenQuestion = { asker: this, holders: [this, ...siblings], orphaned: new AbortController() };
    const signal = AbortSignal.any([open.orphaned.signal, withdrawn]);
    for (const call of open.holders) {
      call.#questions.add(open);
      call.#rearm();
    }
    try {
      const asked = siblings.length > 0 ? { ...question, shared: true } : question;
      return await orAbort(this.#options.onElicit(asked, signal), signal);
    } catch {
      return { action: 'cancel' };
    } finally {
      for (const call of open.holders) {
        call.#questions.delete(open);
        call.#rearm();
      }
    }
  }

  fail(reason: unknown): void {
    this.#controller.abort(reason);
  }

  end(): void {
    this.#ended = true;
    this.#disarm?.();
    this.#options.signal?.removeEventListener('abort', this.#cancel);
    for (const { holders, orphaned } of this.#questions)
      if (holders.every((call) => call.#ended)) orphaned.abort();
  }

  #rearm(): void {
    this.#disarm?.();
    if (this.#questions.size > 0 || this.#ended) return;
    this.#disarm = this.#clock.after(this.#timeoutMs, () => {
      const message = `The server was silent for ${this.#timeoutMs / 1000} s, so the call was cancelled. It may have run.`;
      this.fail(new SourcebayError('CALL_TIMEOUT', message));
    });
  }
}
