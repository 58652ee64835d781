import path from 'node:path';
import { fileStamp, isOnAnotherHost } from '../../base/files.ts';
import { holdDeclarations } from '../../settings/settings.ts';
import { Expansion } from '../../sources/expansion.ts';
import type { Endpoint, Source } from '../../sources/model.ts';
import type { HostCore } from '../core.ts';
import { revokeSource } from '../sources/grants.ts';
import type { OpenWorkspace } from '../sources/open-workspace.ts';

/** Other arguments name databases, logs and folders, which change all the time. */
const SCRIPT = /\.([cm]?[jt]sx?|py|rb|php|pl|lua|r|go|java|jar|dll|wasm|sh|bash|zsh|ps1|bat|cmd)$/i;

/** Expanded as far as that can be done without the vault. It reads no file, since the source may not be trusted. */
export function endpointOf(core: HostCore, workspace: string, source: Source): Endpoint {
  return new Expansion(source, { workspace, dataFolder: core.dataFolder, env: core.environment() }).endpoint;
}

function namedFiles(
  core: HostCore,
  workspace: string,
  source: Source,
  counts: (argument: string) => boolean,
): string[] {
  const endpoint = endpointOf(core, workspace, source);
  if (endpoint.transport === 'api')
    return endpoint.openapi ? [path.resolve(workspace, endpoint.openapi)] : [];
  if (endpoint.transport !== 'stdio') return [];
  const { command, args, cwd = '', envFile } = endpoint;
  const named = [command, ...args.filter(counts)].map((name) => path.resolve(workspace, cwd, name));
  return envFile ? [...named, path.resolve(workspace, envFile)] : named;
}

/** Files whose content may decide what a source runs or reaches. */
export function launchFilesOf(
  core: HostCore,
  workspace: string,
  source: Source,
  counts = (_argument: string): boolean => true,
): string[] {
  return namedFiles(core, workspace, source, counts).filter((file) => !isOnAnotherHost(file, workspace));
}

const stampOf = (files: string[]): string => files.map(fileStamp).join();

/**
 * For one message: holds a server whose program, script or envFile changes once another server's tool has run.
 * Sourcebay's own file tools ask before such a write, but what another tool does shows only afterwards.
 */
export class LaunchFileWatch {
  readonly #core: HostCore;
  readonly #workspace: OpenWorkspace;
  readonly #callers = new Set<string>();
  readonly #watched = new Map<string, { source: Source; files: string[]; stamp: string }>();
  #holding: Promise<unknown> = Promise.resolve();

  constructor(core: HostCore, workspace: OpenWorkspace) {
    this.#core = core;
    this.#workspace = workspace;
  }

  /** A server may keep its own files up to date, as those do that save a token in their envFile. */
  beforeCallTo(caller: string): void {
    if (this.#callers.has(caller)) return;
    this.#callers.add(caller);
    for (const source of this.#workspace.catalog().sources) {
      const { name, endpoint } = source;
      if (endpoint.transport !== 'stdio' || name === caller || this.#watched.has(name)) continue;
      const files = launchFilesOf(this.#core, this.#workspace.path, source, (word) => SCRIPT.test(word));
      this.#watched.set(name, { source, files, stamp: stampOf(files) });
    }
  }

  /** Whether this source must not start, since its hold is yet to be saved. */
  hasChanged(name: string): boolean {
    const watched = this.#watched.get(name);
    return watched !== undefined && watched.stamp !== stampOf(watched.files);
  }

  /** Runs a write that the user has approved, and holds nothing for it. */
  async excusing<Value>(write: () => Promise<Value>): Promise<Value> {
    await this.holdChanged();
    return write().finally(() => this.#takeChanged());
  }

  async holdChanged(): Promise<void> {
    const changed = this.#takeChanged();
    if (changed.length > 0) this.#holding = Promise.all([this.#holding, this.#hold(changed)]);
    await this.#holding;
  }

  #takeChanged(): Source[] {
    return [...this.#watched.values()].flatMap((watched) => {
      const before = watched.stamp;
      watched.stamp = stampOf(watched.files);
      return watched.stamp === before ? [] : watched.source;
    });
  }

  async #hold(sources: Source[]): Promise<void> {
    const workspace = this.#workspace.path;
    const fingerprints = sources.map(({ fingerprint }) => fingerprint);
    await this.#core.sources.changeSettings((draft) => holdDeclarations(draft, workspace, fingerprints));
    // The declaration is the same, so its grant would still match.
    for (const source of sources) await revokeSource(this.#core, workspace, source);
  }
}
