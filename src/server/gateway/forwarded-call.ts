import { randomUUID } from 'node:crypto';
import {
  inputRequired,
  inputResponse,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Clock } from '../../base/clock.ts';
import type { CallOptions, Elicitation, ElicitationAnswer, RawResult } from '../../pool/types.ts';

type Turn = RawResult | InputRequiredResult;

/** Calls that wait for the client's answer, by the state that the answer will carry. */
export type ParkedCalls = Map<unknown, (context: ServerContext) => Promise<Turn>>;

/** A client that drops a question has no request left to cancel, and its source would wait for ever. */
export const LONGEST_QUESTION_MS = 60 * 60_000;

function canAnswer({ elicitation }: ClientCapabilities, { kind }: Elicitation): boolean {
  // A bare capability, from before there were modes, means forms.
  return kind === 'url'
    ? Boolean(elicitation?.url)
    : Boolean(elicitation && (elicitation.form || !elicitation.url));
}

function asInputRequest(question: Elicitation): ReturnType<typeof inputRequired.elicit> {
  const { message } = question;
  if (question.kind === 'url') return inputRequired.elicitUrl({ message, url: question.url });
  return inputRequired.elicit({
    message,
    requestedSchema: question.schema as ElicitRequestFormParams['requestedSchema'],
  });
}

/**
 * One call to a source, which may span several requests of the client: a source's question ends the request
 * in hand, and the request that brings the answer takes up the same call, so nothing runs twice.
 */
export class ForwardedCall {
  readonly #parked: ParkedCalls;
  readonly #clock: Clock;
  readonly #cancel = new AbortController();
  #context: ServerContext;
  #turn = Promise.withResolvers<Turn>();
  #asking: Promise<unknown> = Promise.resolve();
  #result?: RawResult;

  constructor(context: ServerContext, parked: ParkedCalls, clock: Clock) {
    this.#clock = clock;
    this.#parked = parked;
    this.#context = context;
    this.#follow(context);
  }

  /** `send` never rejects. */
  start(capabilities: ClientCapabilities, send: (options: CallOptions) => Promise<RawResult>): Promise<Turn> {
    void send({
      signal: this.#cancel.signal,
      onProgress: (progress) => {
        const { _meta, notify } = this.#context.mcpReq;
        if (_meta?.progressToken === undefined) return;
        const params = { ...progress, progressToken: _meta.progressToken };
        notify({ method: 'notifications/progress', params }).catch(() => undefined);
      },
      onElicit: async (question) => {
        if (!canAnswer(capabilities, question)) return { action: 'decline' };
        const answer = this.#asking.then(() => this.#ask(question));
        this.#asking = answer.catch(() => undefined);
        return answer;
      },
    }).then((result) => this.#turn.resolve((this.#result = result)));
    return this.#turn.promise;
  }

  #follow(context: ServerContext): void {
    this.#context = context;
    context.mcpReq.signal.addEventListener('abort', () => this.#cancel.abort());
  }

  #ask(question: Elicitation): Promise<ElicitationAnswer> {
    const requestState = randomUUID();
    this.#turn.resolve(
      inputRequired({ inputRequests: { question: asInputRequest(question) }, requestState }),
    );
    return new Promise((resolve) => {
      const stopWaiting = this.#clock.after(LONGEST_QUESTION_MS, () => {
        this.#parked.delete(requestState);
        this.#cancel.abort();
      });
      this.#parked.set(requestState, async (context) => {
        stopWaiting();
        this.#parked.delete(requestState);
        this.#follow(context);
        this.#turn = Promise.withResolvers();
        const response = inputResponse(context.mcpReq.inputResponses, 'question');
        resolve(
          response.kind === 'elicit'
            ? { action: response.action, content: response.content }
            : { action: 'cancel' },
        );
        return this.#result ?? this.#turn.promise;
      });
    });
  }
}
