export const ERROR_CODES = [
  'INTERNAL',
  'INVALID_INPUT',
  'NOT_FOUND',
  'LIMIT_EXCEEDED',
  'CANCELLED',
  'BUSY',
  'HOST_UNREACHABLE',
  'FILE_NOT_WRITABLE',
  'STORE_DAMAGED',
  'STORE_TOO_NEW',
  'SETTINGS_CONFLICT',

  'DECLARATION_INVALID',
  'DECLARATION_CHANGED',
  'DECLARATION_EXISTS',
  'DECLARATION_CONFLICT',
  'DECLARATION_CONFIRM_REQUIRED',
  'VALUE_MISSING',

  'NOT_TRUSTED',
  'LOCAL_SERVERS_FORBIDDEN',
  'REQUIRED_SOURCE_DOWN',
  'TOOL_DENIED',
  'TOOL_UNKNOWN',

  'COMMAND_NOT_FOUND',
  'COMMAND_NOT_PERMITTED',
  'PROCESS_EXITED',
  'START_TIMEOUT',
  'PROTOCOL_ERROR',
  'UNREACHABLE',
  'FORBIDDEN',
  'SESSION_EXPIRED',
  'CALL_TIMEOUT',
  'CONNECTION_LOST',
  'CLOSE_UNCONFIRMED',
  'CERTIFICATE_REJECTED',
  'ADDRESS_REFUSED',

  'AUTH_REQUIRED',
  'AUTH_CLIENT_REQUIRED',
  'AUTH_CONSENT_REFUSED',
  'AUTH_STATE_MISMATCH',
  'AUTH_PORT_BUSY',
  'AUTH_METADATA_INVALID',
  'AUTH_FAILED',
  'VAULT_DAMAGED',
  'VAULT_LOCKED',

  'MODEL_MISSING',
  'MODEL_KEY_REJECTED',
  'MODEL_RATE_LIMITED',
  'MODEL_OVERLOADED',
  'MODEL_UNREACHABLE',
  'MODEL_STREAM_CUT',
  'MODEL_CONTEXT_OVERFLOW',
  'MODEL_ERROR',
  'STEP_LIMIT',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** An error as it crosses a process boundary. `message` names the cause in English; the renderer translates both. */
export interface Failure {
  code: ErrorCode;
  message: string;
  details?: Record<string, unknown>;
}

export class SourcebayError extends Error {
  override readonly name = 'SourcebayError';
  readonly code: ErrorCode;
  readonly details?: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, options: ErrorOptions & Pick<Failure, 'details'> = {}) {
    super(message, options);
    this.code = code;
    this.details = options.details;
  }

  static from({ code, message, details }: Failure): SourcebayError {
    return new SourcebayError(code, message, { details });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toFailure(error: unknown): Failure {
  if (error instanceof SourcebayError) {
    return { code: error.code, message: error.message, ...(error.details && { details: error.details }) };
  }
  const cancelled = error instanceof Error && error.name === 'AbortError';
  return { code: cancelled ? 'CANCELLED' : 'INTERNAL', message: messageOf(error) };
}
