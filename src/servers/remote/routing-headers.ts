import type { JSONRPCMessage } from '@modelcontextprotocol/client';

const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const NAMED_BY: Partial<Record<string, string>> = {
  'tools/call': 'name',
  'prompts/get': 'name',
  'resources/read': 'uri',
};

function asHeaderValue(text: string): string {
  const plain = /^[\t -~]+$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

/** A 2026-07-28 request repeats its version, method and subject in headers, for gateways to route by. */
export function routingHeaders(message: JSONRPCMessage): Record<string, string> | undefined {
  if (!('method' in message && 'id' in message)) return undefined;
  const { method, params } = message;
  const version = params?._meta?.[VERSION_KEY];
  if (typeof version !== 'string') return undefined;
  const subject = params?.[NAMED_BY[method] ?? ''];
  return {
    'mcp-protocol-version': version,
    'mcp-method': method,
    ...(typeof subject === 'string' && { 'mcp-name': asHeaderValue(subject) }),
  };
}
