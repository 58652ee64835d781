import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Redactor } from '../../base/redaction.ts';
import type { RawResult } from '../../pool/types.ts';
import { asText } from '../../results/parts.ts';

function withTextAsText(block: { type?: unknown; text?: unknown } | null): unknown {
  return block?.type === 'text' ? { ...block, text: asText(block.text) } : block;
}

/** Whole and uncut, but for any secret that a server echoes: the client's model must not get those either. */
export function outgoingResult(raw: RawResult, redactor: Redactor): CallToolResult {
  const content = Array.isArray(raw.content) ? raw.content.map(withTextAsText) : [];
  return redactor.maskAll({ ...raw, content }) as CallToolResult;
}
