import type { PermissionMode } from '../contract/common.ts';
import type { ToolProgress, ToolResult } from '../contract/tool-result.ts';

export const HOST_SOURCE = 'sourcebay';

/** A tool as a backend sees it: a definition, and no way to reach the server. */
export interface ProxyTool {
  /** `mcp__<slug>__<tool>`, or its alias. Unique, and accepted by every provider. */
  name: string;
  /** The source's name, or `HOST_SOURCE` for the host's own tools. */
  source: string;
  tool: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface OfferedSource {
  name: string;
  slug: string;
  description?: string;
  /** What the server itself says about using it. */
  instructions?: string;
  guide?: string;
}

/** What one model request may use. Tools keep their identity and order while nothing changes. */
export interface ToolSet {
  tools: ProxyTool[];
  sources: OfferedSource[];
  /** Selected sources that are down, and why, for the model to be told. */
  unavailable: { source: string; reason: string }[];
  /** Trusted sources that are off only because they were not picked; calling one activates it. */
  inactive: OfferedSource[];
}

export interface ToolCall {
  callId: string;
  name: string;
  arguments: Record<string, unknown>;
  mode: PermissionMode;
  signal: AbortSignal;
  onProgress?(progress: ToolProgress): void;
  /** Past the gate: from here on the call may have run. */
  onStart?(): void | Promise<void>;
  /** Summarises a result that is too long to send, where a model is at hand. */
  summarize?(text: string, signal: AbortSignal): Promise<string>;
}

export interface ToolOutcome extends ToolResult {
  denied?: boolean;
  /** The source that this call activated; its tools are in the next `list`. */
  activated?: string;
}

/** A session's tools for the length of one user message. Calls pass gate, pool and result guard. */
export interface Toolbox {
  /** Call before each model request. Rejects with REQUIRED_SOURCE_DOWN. */
  list(signal: AbortSignal): Promise<ToolSet>;
  /** Starts the tool's server while the model is still writing the arguments. */
  warm(name: string): void;
  /** Never rejects: a denial, a cancellation and an outage are all results. */
  call(call: ToolCall): Promise<ToolOutcome>;
  close(): Promise<void>;
}

/** A tool that Sourcebay itself implements. It asks its own questions, so the gate lets it through. */
export interface HostTool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  /** Rejections become error results. */
  run(call: ToolCall): Promise<ToolOutcome>;
}
