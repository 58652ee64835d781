import { errnoOf } from '../base/files.ts';
import { messageOf, SourcebayError } from '../contract/errors.ts';

const CERTIFICATE_FAULT = /CERT|UNABLE_TO_VERIFY|INVALID_CA/;
/** Faults of an open connection: the server may have acted on the request. */
const BROKEN_OFF =
  /^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|HEADERS_OVERFLOW|RES_.*)|HPE_.*|ERR_SSL_.*BAD_RECORD_MAC)$/;
/** Faults of the request itself, such as a header that HTTP cannot carry. Trying again will not help. */
const UNSENDABLE = /^UND_ERR_(INVALID_ARG|NOT_SUPPORTED|REQ_CONTENT_LENGTH_MISMATCH)$/;

function rootCause(error: unknown): unknown {
  if (error instanceof SourcebayError || !(error instanceof Error)) return error;
  const cause = error instanceof AggregateError ? error.errors[0] : error.cause;
  return cause ? rootCause(cause) : error;
}

function happenedMidway(cause: unknown): boolean {
  const { syscall, name } = cause as NodeJS.ErrnoException;
  return (
    syscall === 'read' ||
    syscall === 'write' ||
    name === 'HTTPParserError' ||
    BROKEN_OFF.test(errnoOf(cause) ?? '')
  );
}

/** Names what "fetch failed" hides. UNREACHABLE means that nothing was sent. No path or query is quoted. */
export function networkFailure(error: unknown, url: URL, proxy?: string): SourcebayError {
  const cause = rootCause(error);
  if (cause instanceof SourcebayError) return cause;
  const host = url.host || 'the local socket';
  const errno = errnoOf(cause);
  const options = { cause, details: { errno } };
  const reason = messageOf(cause).replaceAll(url.href, host).trim().replace(/\.$/, '');
  if (errno && CERTIFICATE_FAULT.test(errno)) {
    const advice = "Add its authority to the system's certificates, or name its file in NODE_EXTRA_CA_CERTS.";
    const message = `The certificate of ${host} was not accepted: ${reason.split(';')[0]}. ${advice}`;
    return new SourcebayError('CERTIFICATE_REJECTED', message, options);
  }
  if (errno && UNSENDABLE.test(errno))
    return new SourcebayError('INVALID_INPUT', `The request to ${host} cannot be sent: ${reason}.`, options);
  if (happenedMidway(cause))
    return new SourcebayError('CONNECTION_LOST', `The connection to ${host} broke off: ${reason}.`, options);
  if (!proxy) return new SourcebayError('UNREACHABLE', `Could not reach ${host}: ${reason}.`, options);
  const message = reason.includes('(407)')
    ? `The proxy ${proxy} wants a valid user name and password (HTTP 407), as in HTTPS_PROXY=http://user:password@host:port.`
    : `The proxy ${proxy} gave no way to ${host}: ${reason}.`;
  return new SourcebayError('UNREACHABLE', message, options);
}
