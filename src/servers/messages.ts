import type { JSONRPCMessage } from '@modelcontextprotocol/client';

/** One message or a batch, or nothing if the text is neither. The client checks the rest of their shape. */
export function parseMessages(text: string): JSONRPCMessage[] | undefined {
  // Failing to parse is slow, and a server can print a great many lines.
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    const parsed = JSON.parse(text);
    const values = Array.isArray(parsed) ? parsed : [parsed];
    return values.length > 0 && values.every((value) => value?.jsonrpc === '2.0') ? values : undefined;
  } catch {
    return undefined;
  }
}
