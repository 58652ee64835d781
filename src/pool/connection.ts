import { AsyncLocalStorage } from 'node:async_hooks';
import {
  ProtocolError,
  SdkError,
  SdkErrorCode,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/client';
import type { CallToolRequest, ElicitResult, Tool } from '@modelcontextprotocol/client';
import type { Clock } from '../base/clock.ts';
import { failure } from '../contract/common.ts';
import { messageOf, SourcebayError } from '../contract/errors.ts';
import type { ChannelContext, Dialect } from '../servers/channel.ts';
import type { ConnectionPlan } from '../servers/plan.ts';
import type { Call } from './call.ts';
import { OpenCalls } from './open-calls.ts';
import { answerInputRequests, elicit, rootsOf } from './server-requests.ts';
import { NO_TIMEOUT, TolerantClient, type Request } from './tolerant-client.ts';
import type { RawResult, ServerTool } from './types.ts';
import { pause } from './waiting.ts';

const MAX_ROUNDS = 20;
const ROUND_PAUSE_MS = 250;

/** Over Streamable HTTP a question arrives on the reply stream of its call, so inside that call's context. */
const currentCall = new AsyncLocalStorage<Call>();

export interface ConnectionContext extends ChannelContext {
  workspace: string;
  kind: ConnectionPlan['launch']['kind'];
  clock: Clock;
  toolsChanged(): void;
}

/** Our own error, wherever the client has put it; otherwise the client's, as a fault of protocol. */
export function asSourcebayError(error: unknown): SourcebayError {
  const { cause, data } = Object(error);
  const own = [error, cause, data].find((candidate) => candidate instanceof SourcebayError);
  return own ?? new SourcebayError('PROTOCOL_ERROR', messageOf(error), { cause: error });
}

/** A client, and the calls that it carries. */
export class Connection {
  readonly dialect: Dialect;
  readonly client: TolerantClient;
  readonly calls = new OpenCalls();
  readonly #context: ConnectionContext;

  constructor(dialect: Dialect, context: ConnectionContext) {
    this.dialect = dialect;
    this.#context = context;
    this.client = new TolerantClient(dialect, (text) => context.log('host', text));
    this.client.onerror = ({ message }) => {
      if (message.startsWith('Unknown message type')) context.log('host', message);
    };
    this.client.setRequestHandler('roots/list', () => rootsOf(context.workspace));
    this.client.setRequestHandler('elicitation/create', async ({ params }, { mcpReq }) => {
      // A connection that was made after a call's fault inherits that call's context.
      const carrier = currentCall.getStore();
      if (carrier && this.calls.has(carrier))
        return (await elicit(carrier, params, mcpReq.signal)) as ElicitResult;
      const call = await this.calls.asker();
      if (call)
        return (await elicit(call, params, mcpReq.signal, this.calls.siblingsOf(call))) as ElicitResult;
      context.log(
        'host',
        'Cancelled a question from the server, since no one chat could be found that it was for.',
      );
      return { action: 'cancel' };
    });
    this.client.setNotificationHandler('notifications/tools/list_changed', context.toolsChanged);
    this.client.setNotificationHandler('notifications/message', ({ params: { level, data } }) =>
      context.log('server', `${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}`),
    );
  }

  async listTools(signal: AbortSignal): Promise<ServerTool[]> {
    if (!this.client.getServerCapabilities()?.tools) return [];
    const { tools } = await this.client
      .listTools(undefined, {
        signal,
        timeout: NO_TIMEOUT,
        cacheMode: 'bypass',
      })
      .catch((error: unknown) => Promise.reject(asSourcebayError(error)));
    return tools as ServerTool[];
  }

  /** Any answer will do, even a refusal. */
  async ping(signal: AbortSignal): Promise<void> {
    const method = this.dialect === 'modern' ? 'server/discover' : 'ping';
    await this.client.send({ method }, { signal, timeout: NO_TIMEOUT }).catch((error: unknown) => {
      if (!(error instanceof ProtocolError)) throw error;
    });
  }

  /** A tool's own error comes back as a result, however the server chose to send it. */
  async request(call: Call, request: Request, tool?: ServerTool): Promise<RawResult> {
    this.calls.add(call);
    try {
      const streamed = this.#context.kind === 'remote' && this.dialect === 'legacy';
      const rounds = (): Promise<RawResult> => this.#rounds(call, request, tool);
      return await (streamed ? currentCall.run(call, rounds) : rounds());
    } catch (error) {
      call.signal.throwIfAborted();
      const own = this.#failureIn(error);
      if (!tool || !(error instanceof ProtocolError) || own.cause !== error) throw own;
      // The server is not asked again: whether to repeat the call is the model's decision.
      if (error instanceof UrlElicitationRequiredError) {
        for (const question of error.elicitations) await elicit(call, question);
      }
      const detail = error.data === undefined ? '' : `\n${JSON.stringify(error.data)}`;
      return { isError: true, content: [{ type: 'text', text: `${error.message}${detail}` }] };
    } finally {
      this.calls.remove(call);
    }
  }

  #failureIn(error: unknown): SourcebayError {
    if (error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed) {
      return new SourcebayError('CONNECTION_LOST', 'The connection closed. The call may have run.');
    }
    // Only Sourcebay's own servers may name a failure.
    const named = this.#context.kind === 'in-process' && failure.safeParse(Object(error).data?.failure).data;
    return named ? SourcebayError.from(named) : asSourcebayError(error);
  }

  /** A 2026-07-28 server that needs input says so instead of running, and is asked again with the answers. */
  async #rounds(call: Call, { method, params }: Request, tool?: ServerTool): Promise<RawResult> {
    const { signal } = call;
    const options = {
      signal,
      timeout: NO_TIMEOUT,
      allowInputRequired: true,
      onprogress: call.progress.bind(call),
    };
    let sent = params;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const result: RawResult = await (tool && this.dialect === 'modern'
        ? this.client.callTool(sent as CallToolRequest['params'], {
            ...options,
            toolDefinition: { name: tool.name, inputSchema: tool.inputSchema } as Tool,
          })
        : this.client.send({ method, params: sent }, options));
      if (result.resultType !== 'input_required') return result;
      const inputResponses = await answerInputRequests(call, result.inputRequests, this.#context.workspace);
      if (!inputResponses) await pause(this.#context.clock, ROUND_PAUSE_MS, signal);
      sent = { ...params, inputResponses, requestState: result.requestState };
    }
    throw new SourcebayError('LIMIT_EXCEEDED', `The server still wanted input after ${MAX_ROUNDS} rounds.`);
  }
}
