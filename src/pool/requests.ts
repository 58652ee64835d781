import { orAbort } from '../base/abort.ts';
import type { Clock } from '../base/clock.ts';
import { SourcebayError, type ErrorCode } from '../contract/errors.ts';
import type { Live } from './attempt.ts';
import { Call, cancelled } from './call.ts';
import type { Supervisor } from './supervisor.ts';
import type { Request } from './tolerant-client.ts';
import type { CallOptions, RawResult } from './types.ts';

export function until(supervisor: Supervisor, done: () => boolean, signal?: AbortSignal): Promise<void> {
  if (done()) return Promise.resolve();
  const { promise, resolve } = Promise.withResolvers<undefined>();
  const undo = supervisor.stirred.on(() => done() && resolve(undefined));
  return orAbort(promise, signal).finally(undo);
}

/** Starts a source that is on standby and waits for it. One that is down fails at once, with its reason. */
export async function whenLive(supervisor: Supervisor, signal?: AbortSignal): Promise<Live> {
  if (signal?.aborted) throw cancelled();
  supervisor.send({ type: 'need' });
  await until(supervisor, () => !supervisor.starting, signal).catch(() => Promise.reject(cancelled()));
  if (supervisor.live) return supervisor.live;
  const { code, message, details } = supervisor.view.error ?? {
    code: 'CANCELLED',
    message: 'The source was disconnected.',
  };
  throw new SourcebayError(code, `${message} The call did not run.`, { details });
}

/** What a remote transport's failure says about whether the call may have run. */
const MAY_HAVE_RUN: Partial<Record<ErrorCode, boolean>> = {
  UNREACHABLE: false,
  CERTIFICATE_REJECTED: false,
  SESSION_EXPIRED: false,
  CONNECTION_LOST: true,
  PROTOCOL_ERROR: true,
  LIMIT_EXCEEDED: true,
};

function withOutcome(error: SourcebayError, fromTransport: boolean): SourcebayError {
  const { code, message, details } = error;
  const status = details?.status;
  // Of the statuses from 500 on, only 503 says that the request was turned away.
  const mayHaveRun =
    typeof status === 'number'
      ? status >= 500 && status !== 503
      : fromTransport
        ? MAY_HAVE_RUN[code]
        : undefined;
  if (mayHaveRun === undefined) return error;
  const outcome = mayHaveRun ? 'may have run' : 'did not run';
  return new SourcebayError(code, `${message} The call ${outcome}.`, { details });
}

/** Sends one request, once. What it shows about the connection is passed on to the machine. */
export async function sendRequest(
  supervisor: Supervisor,
  { connection, watch, health }: Live,
  from: { sessionId: string; clock: Clock },
  request: Request,
  options: CallOptions,
): Promise<RawResult> {
  const { attempt, plan } = supervisor;
  const toolName = request.method === 'tools/call' ? request.params?.name : undefined;
  const tool = toolName === undefined ? undefined : watch.offer.tools.find(({ name }) => name === toolName);
  if (toolName !== undefined && !tool) {
    throw new SourcebayError('TOOL_UNKNOWN', `The server does not offer a tool named "${toolName}".`);
  }
  health?.guardCall();
  const call = new Call(from.sessionId, from.clock, plan.toolTimeoutMs, options);
  try {
    const result = await connection.request(call, request, tool);
    health?.confirm();
    return result;
  } catch (error) {
    if (!(error instanceof SourcebayError)) throw error;
    const { code } = error;
    // Where nothing probes, a call is the only witness of an outage.
    const outage = code === 'UNREACHABLE' && !health;
    if (outage || code === 'SESSION_EXPIRED' || code.startsWith('AUTH_')) attempt?.fault(error);
    else if (code === 'CONNECTION_LOST' || code === 'UNREACHABLE') void health?.check();
    // Whatever aborts a call has said the outcome itself.
    throw withOutcome(error, !!tool && plan.launch.kind === 'remote' && !call.signal.aborted);
  } finally {
    supervisor.use();
  }
}
