import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { parseMessages } from '../messages.ts';
import { LineSplitter } from './line-splitter.ts';

const MESSAGE_START = /\{\s*"(?:jsonrpc|id|method|result|error)"\s*:/;
const LEADING_ID = /^\{\s*(?:"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*,\s*)*"id"\s*:\s*(\d+|"[\w.:-]*")/;
const TRAILING_ID = /"id"\s*:\s*(\d+|"[\w.:-]*")\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/;

export interface FrameHandlers {
  message(message: JSONRPCMessage): void;
  noise(text: string): void;
  /** The message with this id was over the limit. */
  dropped(id: number | string): void;
}

/** Node's readline, which many servers read with, also ends a line at these two separators. */
export function frame(message: JSONRPCMessage): string {
  return `${JSON.stringify(message).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`;
}

/** Reads newline-delimited JSON-RPC from a stream that servers also print to. */
export function messageReader(limit: number, handlers: FrameHandlers): LineSplitter {
  function line(text: string): void {
    const messages = parseMessages(text);
    if (messages) return messages.forEach((message) => handlers.message(message));
    // A print with no line end puts its text in front of the next message.
    const start = text.search(MESSAGE_START);
    const glued = start > 0 ? parseMessages(text.slice(start)) : undefined;
    handlers.noise(glued ? text.slice(0, start) : text);
    glued?.forEach((message) => handlers.message(message));
  }

  function overlong(head: string, tail: string): void {
    const id = (LEADING_ID.exec(head) ?? TRAILING_ID.exec(tail))?.[1];
    if (id === undefined) handlers.noise(head);
    else handlers.dropped(id.startsWith('"') ? id.slice(1, -1) : Number(id));
  }

  return new LineSplitter(limit, { line, overlong });
}
