import { messageOf, SourcebayError } from '../contract/errors.ts';
import type { Fetch } from '../net/replies.ts';

const TIME_LIMIT_MS = 20_000;
const MOST_BYTES = 1024 * 1024;

export interface Reply {
  status: number;
  ok: boolean;
  text: string;
  /** Absent unless the text is a JSON object. */
  json?: Record<string, unknown>;
}

export function jsonObjectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return value && typeof value === 'object' && !Array.isArray(value) ? { ...value } : undefined;
  } catch {
    return undefined;
  }
}

/** One request to a sign-in server, bounded in time and size. A body holds secrets, so it is never redirected. */
export async function exchange(fetch: Fetch, url: string | URL, init: RequestInit = {}): Promise<Reply> {
  const { host } = new URL(url);
  const headers = new Headers(init.headers);
  if (!headers.has('accept')) headers.set('accept', 'application/json');
  const redirect = init.body ? 'error' : 'follow';
  try {
    const response = await fetch(url, {
      ...init,
      headers,
      redirect,
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MOST_BYTES)
        throw new SourcebayError('LIMIT_EXCEEDED', `The reply of ${host} is over 1 MiB.`);
      chunks.push(chunk);
    }
    const text = new TextDecoder().decode(Buffer.concat(chunks));
    return { status: response.status, ok: response.ok, text, json: jsonObjectIn(text) };
  } catch (error) {
    if (error instanceof SourcebayError && error.code !== 'CONNECTION_LOST') throw error;
    throw new SourcebayError('UNREACHABLE', `${host} did not answer: ${messageOf(error)}`, { cause: error });
  }
}

/** Throws for an answer that says nothing about the credential, and may be different in a moment. */
export function demandAvailable({ status }: Reply, url: string | URL): void {
  if (status >= 500 || status === 429 || status === 408) {
    throw new SourcebayError('UNREACHABLE', `${new URL(url).host} is unavailable for now (HTTP ${status}).`);
  }
}
