import type { Transport as McpTransport } from '@modelcontextprotocol/client';
import type { Environment } from '../base/data-folder.ts';
import type { Failure } from '../contract/errors.ts';
import type { Exchange } from '../net/replies.ts';
import type { ToolDefinition } from './in-process-server.ts';

export interface StdioLaunch {
  kind: 'stdio';
  command: string;
  args: string[];
  cwd: string;
  /** What the source declares. */
  env: Record<string, string>;
  /** The user's environment. It is asked for at the start, so that a slow shell profile delays nothing else. */
  environment(): Promise<Environment>;
}

export interface RemoteLaunch {
  kind: 'remote';
  url: string;
  /** Tried in this order. */
  transports: ('http' | 'sse')[];
  headers: Record<string, string>;
  /** Adds the source's credentials to each request. */
  exchange: Exchange;
  /** Sends no credentials. */
  probe: Exchange;
}

export interface InProcessLaunch {
  kind: 'in-process';
  /** Where they are known without a start. */
  tools?: ToolDefinition[];
  open(signal: AbortSignal): Promise<McpTransport>;
  /** Rejects while what it fronts is down. Used only after a fault, since probes count against rate limits. */
  probe?(signal: AbortSignal): Promise<void>;
  /** Tries the credentials, which listing tools does not. */
  check?(signal: AbortSignal): Promise<void>;
}

/** Everything that the pool needs to connect. It holds secrets, so it never leaves the main process. */
export interface ConnectionPlan {
  /** A hash of every resolved launch value; a new one means reconnect. A token refresh leaves it alone. */
  signature: string;
  /** Says whether a saved tool list still applies. It is stored, so no resolved value goes into it. */
  identity: string;
  startupTimeoutMs: number;
  toolTimeoutMs: number;
  launch: StdioLaunch | RemoteLaunch | InProcessLaunch;
}

export type BuildResult = { plan: ConnectionPlan } | { refusal: Failure };
