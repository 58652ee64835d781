import { randomUUID } from 'node:crypto';
import { constants } from 'node:os';
import type { SessionRef } from '../contract/common.ts';
import type { Host } from '../host/create-host.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs a command on the same host as the app, in a session of its own, and stops its servers afterwards. */
export async function withHost<Value>(
  workspace: string,
  work: (host: Host, session: SessionRef) => Promise<Value>,
  { forCommand = true } = {},
): Promise<Value> {
  const { createHost } = await import('../host/create-host.ts');
  const host = createHost({ env: process.env, forCommand });
  const interrupt = (signal: NodeJS.Signals): void =>
    void host.dispose().finally(() => process.exit(128 + constants.signals[signal]));
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    return await work(host, { workspace, sessionId: randomUUID() });
  } finally {
    await host.dispose();
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
