import { errnoOf } from '../../base/files.ts';
import { SourcebayError } from '../../contract/errors.ts';
import { isSocketUrl } from '../../net/addresses.ts';
import type { Reply } from '../../net/replies.ts';

/** These messages reach status rows, so they hold no path and nothing from a response body. */
function hostOf(url: string): string {
  return URL.parse(url)?.host || 'The server';
}

export function unreachable(url: string, cause: unknown): SourcebayError {
  if (cause instanceof SourcebayError) return cause;
  const errno = errnoOf((cause as Error).cause) ?? errnoOf(cause);
  const reason = typeof errno === 'string' ? ` (${errno})` : '';
  return new SourcebayError('UNREACHABLE', `${hostOf(url)} could not be reached${reason}.`, { cause });
}

export function statusFailure(url: string, status: number): SourcebayError {
  const answered = `${hostOf(url)} answered with HTTP ${status}`;
  const options = { details: { status } };
  if (status === 401) return new SourcebayError('AUTH_REQUIRED', `${answered}: sign in first.`, options);
  if (status === 403) return new SourcebayError('FORBIDDEN', `${answered}: access is denied.`, options);
  const passing = status > 501 || status === 408 || status === 429;
  return new SourcebayError(passing ? 'UNREACHABLE' : 'PROTOCOL_ERROR', `${answered}.`, options);
}

/** Neither credentials nor the session follow a redirect to another origin, which is the likely cause of a refusal there. */
export function movedAway(url: string, { url: answered, status }: Reply): SourcebayError | undefined {
  const [from, { origin }] = [new URL(url), new URL(answered)];
  if (isSocketUrl(from) || from.origin === origin || status >= 500) return undefined;
  const message = `${from.host} redirects to ${origin}, which answered with HTTP ${status}. Declare the new address instead.`;
  return new SourcebayError('PROTOCOL_ERROR', message, { details: { status } });
}

/** A reply that ended before its time, unless `error` says more. */
export function brokenOff(error: unknown, message: string): SourcebayError {
  return error instanceof SourcebayError
    ? error
    : new SourcebayError('CONNECTION_LOST', message, { cause: error });
}

export function sessionExpired(): SourcebayError {
  return new SourcebayError('SESSION_EXPIRED', 'The server has forgotten this connection.');
}
