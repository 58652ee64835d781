import path from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import type { SourceCredentialManager } from '../auth/credential-manager.ts';
import type { Environment } from '../base/data-folder.ts';
import { digest } from '../base/digest.ts';
import { fileStamp } from '../base/files.ts';
import type { Redactor } from '../base/redaction.ts';
import { toFailure } from '../contract/errors.ts';
import { nameOfNeed } from '../contract/needs.ts';
import { basicCredentialOf } from '../net/addresses.ts';
import type { Network } from '../net/network.ts';
import type { Source } from '../sources/model.ts';
import { resolveSource, type ResolvedSource } from '../sources/resolve.ts';
import { LOCAL_TOOLS } from './local/tools.ts';
import { loginEnvironment } from './login-environment.ts';
import type { BuildResult, ConnectionPlan } from './plan.ts';
import { probeUrl } from './remote/probe.ts';

const STARTUP_TIMEOUT_MS = 30_000;
const TOOL_TIMEOUT_MS = 60_000;
/** A timer given more than this fires at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export interface BuilderOptions {
  credentials: SourceCredentialManager;
  network: Network;
  redactor: Redactor;
  dataFolder: string;
  environment(): Environment;
}

/** Turns a source and its credentials into a plan for the pool, or says why it cannot. It starts nothing. */
export class SourceServerBuilder {
  readonly #options: BuilderOptions;

  constructor(options: BuilderOptions) {
    this.#options = options;
  }

  async build(workspace: string, source: Source): Promise<BuildResult> {
    try {
      return await this.#build(workspace, source);
    } catch (error) {
      return { refusal: toFailure(error) };
    }
  }

  async #build(workspace: string, source: Source): Promise<BuildResult> {
    const { credentials, dataFolder, environment, redactor } = this.#options;
    const stored = await credentials.storedValues(workspace, source);
    // Only a source that reads variables has to wait for the shell profile, which may set them.
    const readsEnvironment = source.variables.some((variable) => variable.startsWith('env:'));
    const env = readsEnvironment ? await loginEnvironment(environment()) : environment();
    const resolved = resolveSource(source, { workspace, dataFolder, env, stored });
    if ('problem' in resolved) return { refusal: resolved.problem };
    if ('needs' in resolved) {
      const { needs } = resolved;
      const names = needs.map(nameOfNeed).join(', ');
      return {
        refusal: { code: 'VALUE_MISSING', message: `It needs a value for ${names}.`, details: { needs } },
      };
    }
    const { endpoint, auth, secrets } = resolved;
    const refusal = await credentials.check(workspace, source, resolved);
    if (refusal) return { refusal };

    const storedEnv = endpoint.transport === 'stdio' ? await credentials.storedEnv(workspace, source) : {};
    // Logs are masked a line at a time, and a key may have several.
    redactor.add(...secrets.flatMap((secret) => [secret, ...secret.split(/\s*\n\s*/)]));
    const basic = 'url' in endpoint && basicCredentialOf(new URL(endpoint.url));
    if (basic) redactor.add(basic);
    const description = endpoint.transport === 'api' && endpoint.openapi;
    const stamp = description && path.isAbsolute(description) ? fileStamp(description) : '';
    const launch = this.#launch(workspace, source, resolved, storedEnv);
    const { startupTimeoutMs = STARTUP_TIMEOUT_MS, toolTimeoutMs = TOOL_TIMEOUT_MS } = source.rules;
    return {
      plan: {
        signature: digest([source.fingerprint, endpoint, auth, storedEnv, stamp]),
        identity: [source.fingerprint, stamp, launch.kind === 'in-process' ? manifest.version : ''].join('/'),
        startupTimeoutMs: Math.min(startupTimeoutMs, LONGEST_TIMEOUT_MS),
        toolTimeoutMs: Math.min(toolTimeoutMs, LONGEST_TIMEOUT_MS),
        launch,
      },
    };
  }

  #launch(
    workspace: string,
    source: Source,
    resolved: ResolvedSource,
    storedEnv: Record<string, string>,
  ): ConnectionPlan['launch'] {
    const { credentials, network, dataFolder, environment } = this.#options;
    const { endpoint } = resolved;
    switch (endpoint.transport) {
      case 'stdio': {
        // In the workspace, a personal `npx` or `python -m` would pick up code from a folder that nobody trusted.
        const ownFolder =
          source.scope === 'personal' && path.join(dataFolder, path.dirname(source.origin?.file ?? ''));
        return {
          kind: 'stdio',
          command: endpoint.command,
          args: endpoint.args,
          cwd: path.resolve(ownFolder || workspace, endpoint.cwd ?? ''),
          env: { ...endpoint.env, ...storedEnv },
          environment: () => loginEnvironment(environment()),
        };
      }
      case 'http':
      case 'sse':
        return {
          kind: 'remote',
          url: endpoint.url,
          transports:
            endpoint.transport === 'http' && endpoint.sseFallback ? ['http', 'sse'] : [endpoint.transport],
          headers: endpoint.headers,
          exchange: credentials.exchangeFor(workspace, source, resolved),
          probe: network.exchange,
        };
      case 'api': {
        const fetch = credentials.fetchFor(workspace, source, resolved);
        return {
          kind: 'in-process',
          open: async (signal) =>
            (await import('./api/server.ts')).createApiServer({
              workspace,
              source,
              endpoint,
              fetch,
              network,
              signal,
            }),
          probe: (signal) => probeUrl(network.exchange, endpoint.baseUrl, signal),
          check: async (signal) => (await import('./api/check.ts')).checkApi(endpoint, fetch, signal),
        };
      }
      case 'local':
        return {
          kind: 'in-process',
          tools: LOCAL_TOOLS,
          open: async () =>
            (await import('./local/server.ts')).createLocalServer({
              root: endpoint.path,
              dataFolder,
              env: environment(),
            }),
        };
    }
  }
}
