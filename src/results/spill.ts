import path from 'node:path';
import { messageOf } from '../contract/errors.ts';
import type { SavedFile } from '../contract/tool-result.ts';
import { describeSize, saveNewFile } from './session-files.ts';

/** A page of this size stays under the guard's limit in any script. */
export const PAGE_BYTES = 28_000;
const SLICE = 2 ** 19;
/** In UTF-8, of one UTF-16 unit. */
const MOST_BYTES_A_UNIT = 3;
/** Longer than any secret, so that one which lies across two slices is still masked. */
const OVERLAP = 2 ** 14;
const PREVIEW_HEAD = 2400;
const PREVIEW_TAIL = 600;
const SUMMARY_INPUT = 60_000;
const LONGEST_SUMMARY = 4000;

export interface SpillOptions {
  source: string;
  /** The session's folder. */
  folder: string;
  mask?(text: string): string;
  summarize?(text: string, signal: AbortSignal): Promise<string>;
  signal?: AbortSignal;
}

export const spillFolder = (sessionFolder: string): string => path.join(sessionFolder, 'results');

const unmasked = (text: string): string => text;

/**
 * Encodes a slice at a time, so that the event loop turns between writes however long the text is. Each is
 * overwritten by the next, since fresh memory costs more than the encoding.
 */
function* encoded(text: string, mask = unmasked, count: (bytes: number) => void): Generator<Buffer> {
  let held = '';
  let room = Buffer.alloc(0);
  for (let at = 0; at < text.length; at += SLICE) {
    const slice = mask(held + text.slice(at, at + SLICE));
    let end = at + SLICE < text.length ? Math.max(0, slice.length - OVERLAP) : slice.length;
    if ((slice.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    held = slice.slice(end);
    if (room.length < end * MOST_BYTES_A_UNIT) room = Buffer.allocUnsafe((end + OVERLAP) * MOST_BYTES_A_UNIT);
    const bytes = room.subarray(0, room.write(slice.slice(0, end)));
    count(bytes.length);
    yield bytes;
  }
}

function excerpt(text: string, head: number, tail: number, mask = unmasked): string {
  if (text.length <= head + tail) return mask(text);
  const start = mask(text.slice(0, head + OVERLAP)).slice(0, head);
  const end = mask(text.slice(-tail - OVERLAP)).slice(-tail);
  return `${start}\n[…]\n${end}`.toWellFormed();
}

async function summaryOf(text: string, options: SpillOptions): Promise<string> {
  const { summarize, mask, signal = new AbortController().signal } = options;
  if (!summarize) return '';
  try {
    const summary = await summarize(excerpt(text, SUMMARY_INPUT * 0.8, SUMMARY_INPUT * 0.2, mask), signal);
    const scope = text.length > SUMMARY_INPUT ? ' of its start and end' : '';
    return summary ? `Summary${scope}:\n${summary.slice(0, LONGEST_SUMMARY).toWellFormed()}\n\n` : '';
  } catch {
    // The file and the preview are the result; a summary is only a convenience.
    return '';
  }
}

/** Puts a text in a file, and gives what the model gets in its place. */
export async function spill(
  text: string,
  options: SpillOptions,
): Promise<{ text: string; file?: SavedFile }> {
  const { source, folder, mask } = options;
  const isJson = /^\s{0,100}[[{]/.test(text) && /[\]}]\s*$/.test(text.slice(-100));
  const preview = `Preview:\n${excerpt(text, PREVIEW_HEAD, PREVIEW_TAIL, mask)}`;
  let bytes = 0;
  try {
    const content = encoded(text, mask, (more) => (bytes += more));
    const [saved, summary] = await Promise.all([
      saveNewFile(spillFolder(folder), source, isJson ? 'json' : 'txt', content),
      summaryOf(text, options),
    ]);
    const tools = isJson ? 'result_read, result_search or result_query' : 'result_read or result_search';
    const note = `Too long to show (${describeSize(bytes)}). Use ${tools} with id "${path.basename(saved)}".`;
    return {
      text: `[${note} Saved to ${saved}]\n\n${summary}${preview}`,
      file: { kind: 'spill', path: saved, mimeType: isJson ? 'application/json' : 'text/plain', bytes },
    };
  } catch (error) {
    return { text: `[Too long to show, and the rest is lost. ${messageOf(error)}]\n\n${preview}` };
  }
}
