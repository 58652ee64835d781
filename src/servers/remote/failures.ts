import { errnoOf } from '../../base/files.ts';
import { SourcebayError } from '../../contract/errors.ts';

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

/** A reply that ended before its time, unless `error` says more. */
export function brokenOff(error: unknown, message: string): SourcebayError {
  return error instanceof SourcebayError
    ? error
    : new SourcebayError('CONNECTION_LOST', message, { cause: error });
}

export function sessionExpired(): SourcebayError {
  return new SourcebayError('SESSION_EXPIRED', 'The server has forgotten this connection.');
}
