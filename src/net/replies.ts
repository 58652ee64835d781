import type { Readable } from 'node:stream';

/** What redirects and sign-in need to know of an answer. A `Response` is one. */
export interface Reply {
  status: number;
  ok: boolean;
  url: string;
  headers: Pick<Headers, 'get'>;
  body: { cancel(): Promise<void> } | null;
}

export interface StreamedReply extends Reply {
  stream: Readable;
}

/** `secretParams` names query parameters that must not follow a redirect to another origin. */
export type Send<Answer extends Reply> = (
  input: string | URL | Request,
  init?: RequestInit & { secretParams?: string[] },
) => Promise<Answer>;

export type Fetch = Send<Response>;

/** A fetch for text bodies and lower-case header names. It makes no web streams, which are most of a fetch's cost. */
export type Exchange = Send<StreamedReply>;
