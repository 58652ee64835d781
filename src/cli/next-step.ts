import type { ErrorCode, Failure } from '../contract/errors.ts';

const NEXT_STEPS: Partial<Record<ErrorCode, string>> = {
  NOT_TRUSTED: 'sourcebay trust NAME',
  TOOL_UNKNOWN: 'sourcebay tools list',
  VALUE_MISSING: 'sourcebay secret set NAME --env VAR',
  AUTH_REQUIRED: 'sourcebay login NAME, or sourcebay secret set NAME',
};

/** A failure's message, with the command that gets past it where there is one. */
export function withNextStep({ code, message }: Failure): string {
  return NEXT_STEPS[code] ? `${message} Run: ${NEXT_STEPS[code]}` : message;
}
