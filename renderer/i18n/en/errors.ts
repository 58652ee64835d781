import type { ErrorCode } from '../../../src/contract/errors.ts';

export default {
  INTERNAL: { title: 'Something went wrong', next: 'Try again. If it keeps happening, restart Sourcebay.' },
  INVALID_INPUT: { title: 'That input is not valid', next: 'Correct it and try again.' },
  NOT_FOUND: { title: 'Not found', next: 'It may have been moved or deleted. Check the name and try again.' },
  LIMIT_EXCEEDED: { title: 'Over the limit', next: 'Use something smaller, or split it up.' },
  CANCELLED: { title: 'Cancelled', next: 'Start it again when you are ready.' },
  BUSY: { title: 'Still working', next: 'Wait for it to finish, or stop it first.' },
  HOST_UNREACHABLE: {
    title: 'The host cannot be reached',
    next: 'Check that it is running. Sourcebay reconnects by itself.',
  },
  FILE_NOT_WRITABLE: {
    title: 'The file cannot be written',
    next: 'Check its permissions and the free disk space.',
  },
  STORE_DAMAGED: {
    title: 'A data file is damaged',
    next: 'It was left untouched. Repair it, or move it away to start afresh.',
  },
  STORE_TOO_NEW: { title: 'Saved by a newer version', next: 'Update Sourcebay to open it.' },
  SETTINGS_CONFLICT: {
    title: 'Settings changed elsewhere',
    next: 'Reload them, then make your change again.',
  },
  DECLARATION_INVALID: {
    title: 'The declaration is not valid',
    next: 'Correct the entry in its file. It reloads when you save.',
  },
  DECLARATION_CHANGED: {
    title: 'The declaration changed',
    next: 'Review the current version, then try again.',
  },
  DECLARATION_EXISTS: {
    title: 'That name is already in this file',
    next: 'Choose another name, or overwrite the entry.',
  },
  DECLARATION_CONFLICT: {
    title: 'Another file declares this name differently',
    next: 'Rename one of them, or move it instead of copying.',
  },
  DECLARATION_CONFIRM_REQUIRED: {
    title: 'This edit would remove a comment',
    next: 'Confirm to go ahead, or edit the file by hand.',
  },
  VALUE_MISSING: { title: 'A value is missing', next: 'Enter it. It is kept in the vault.' },
  NOT_TRUSTED: {
    title: 'Not trusted yet',
    next: 'Review what it runs and connect it, or trust the workspace.',
  },
  LOCAL_SERVERS_FORBIDDEN: {
    title: 'Local servers are off in this workspace',
    next: 'Allow local servers for the workspace to start it.',
  },
  REQUIRED_SOURCE_DOWN: {
    title: 'A required source is down',
    next: 'Open the MCP panel to fix or disconnect it, then try again.',
  },
  TOOL_DENIED: {
    title: 'The call was not allowed',
    next: 'Change the permission mode, or approve the call next time.',
  },
  TOOL_UNKNOWN: { title: 'No such tool', next: 'Check that its source is connected and the tool is on.' },
  COMMAND_NOT_FOUND: { title: 'Command not found', next: 'Install it, or give its full path.' },
  COMMAND_NOT_PERMITTED: {
    title: 'The command may not be run',
    next: 'Make the file executable, then retry.',
  },
  PROCESS_EXITED: { title: 'The server exited', next: 'Its log usually says why.' },
  START_TIMEOUT: {
    title: 'The server did not start in time',
    next: 'Check its log, or give it a longer start timeout.',
  },
  PROTOCOL_ERROR: {
    title: 'The reply was not valid MCP',
    next: 'Check that the command or URL is an MCP server.',
  },
  UNREACHABLE: {
    title: 'The server cannot be reached',
    next: 'Check the address, your network, and that it is running.',
  },
  FORBIDDEN: { title: 'The server refused access', next: 'Check that the account or token has permission.' },
  SESSION_EXPIRED: {
    title: 'The connection expired',
    next: 'The call did not run. Try again; it reconnects by itself.',
  },
  CALL_TIMEOUT: { title: 'The call timed out', next: 'It may have run. Check before repeating it.' },
  CONNECTION_LOST: {
    title: 'The connection was lost',
    next: 'A call in progress may have run. Check before repeating it.',
  },
  CLOSE_UNCONFIRMED: {
    title: 'The old process has not exited',
    next: 'It can start again once that process is gone.',
  },
  CERTIFICATE_REJECTED: {
    title: 'The certificate is not trusted',
    next: 'Add its authority to your system’s certificates.',
  },
  ADDRESS_REFUSED: {
    title: 'That address was refused',
    next: 'Sourcebay only follows public HTTPS addresses that a server supplies.',
  },
  AUTH_REQUIRED: { title: 'Sign-in needed', next: 'Sign in, or enter a credential.' },
  AUTH_CLIENT_REQUIRED: {
    title: 'A client ID is needed',
    next: 'Register an app with the provider and enter its client ID.',
  },
  AUTH_CONSENT_REFUSED: { title: 'Access was declined', next: 'Sign in again and approve the request.' },
  AUTH_STATE_MISMATCH: { title: 'The sign-in expired or did not match', next: 'Start the sign-in again.' },
  AUTH_PORT_BUSY: {
    title: 'The sign-in port is in use',
    next: 'Close the program that uses it, or configure another port.',
  },
  AUTH_METADATA_INVALID: {
    title: 'The server’s sign-in details are not valid',
    next: 'Check the URL, or use a token instead.',
  },
  AUTH_FAILED: { title: 'Sign-in failed', next: 'Check the client settings and try again.' },
  VAULT_DAMAGED: {
    title: 'The vault cannot be opened',
    next: 'Logins and keys come back once its file can be read.',
  },
  VAULT_LOCKED: {
    title: 'The vault is locked',
    next: 'Unlock your keychain or supply the passphrase, then try again.',
  },
  MODEL_MISSING: {
    title: 'The model is not available',
    next: 'Pick another model, or check its ID and the base URL (often ending in /v1) in the model settings.',
  },
  MODEL_KEY_REJECTED: {
    title: 'The provider rejected the key',
    next: 'Check the key in the model settings.',
  },
  MODEL_RATE_LIMITED: {
    title: 'Rate limit reached',
    next: 'Wait a moment and retry, or pick another model.',
  },
  MODEL_OVERLOADED: {
    title: 'The provider is overloaded',
    next: 'Retry in a moment, or pick another model.',
  },
  MODEL_UNREACHABLE: {
    title: 'The model cannot be reached',
    next: 'Check its URL and your network, then retry.',
  },
  MODEL_STREAM_CUT: { title: 'The reply was cut off', next: 'Retry, or ask the model to go on.' },
  MODEL_CONTEXT_OVERFLOW: {
    title: 'Too long for this model',
    next: 'Shorten the message, start a new chat, or pick a larger model.',
  },
  MODEL_ERROR: { title: 'The provider returned an error', next: 'Retry, or check the model settings.' },
  STEP_LIMIT: { title: 'Paused after many steps', next: 'Continue to let it go on.' },
} satisfies Record<ErrorCode, { title: string; next: string }>;
