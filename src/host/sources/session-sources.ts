import type { Undo } from '../../base/clock.ts';
import { sessionFolder } from '../../base/data-folder.ts';
import type { SessionRef } from '../../contract/common.ts';
import { SourcebayError, type Failure } from '../../contract/errors.ts';
import { admit, type Admission } from '../../policy/admission.ts';
import type { McpClientPool } from '../../pool/pool.ts';
import type { ConnectionView, Want } from '../../pool/types.ts';
import type { Source } from '../../sources/model.ts';
import type { ActivityLog } from '../activity-log.ts';
import { Holdings } from './holdings.ts';
import type { OpenWorkspace } from './open-workspace.ts';
import { refusalToStart, select } from './session-approval.ts';
import { SessionSelection } from './session-selection.ts';

const SLOW_PLAN_MS = 50;

export interface SessionServices {
  dataFolder: string;
  pool: McpClientPool;
  activity: ActivityLog;
  sessionsOf(workspace: string): SessionSources[];
  /** Something that a status row shows may have changed. */
  changed(workspace: string): void;
}

/** A source as one session sees it. */
export interface SessionEntry {
  source: Source;
  admission: Admission;
  /** Why no connection could be planned. */
  refusal?: Failure;
  /** Its first plan is waiting for a shell profile or a keychain. */
  planning?: boolean;
  connection?: ConnectionView;
  /** The session has let go of it, but its process has not exited. */
  stuck?: boolean;
  /** The declaration that the connection was planned from, which an edit may have outdated. */
  loaded?: Source;
}

/** Decides which sources one session runs, and keeps the pool in step with that. */
export class SessionSources {
  readonly ref: SessionRef;
  readonly folder: string;
  readonly workspace: OpenWorkspace;
  readonly selection: SessionSelection;
  /** Sources that the agent brought in; unlike a user's connect, they count from the next request. */
  readonly activated = new Set<string>();
  /** How many clients show it; absent until one has. */
  viewers?: number;
  readonly #services: SessionServices;
  readonly #loaded: Holdings;
  readonly #planning = new Set<string>();
  #users = 0;
  #released = false;

  constructor(ref: SessionRef, workspace: OpenWorkspace, services: SessionServices) {
    this.ref = ref;
    this.folder = sessionFolder(services.dataFolder, ref);
    this.workspace = workspace;
    this.selection = new SessionSelection(this.folder, () =>
      workspace.catalog().sources.flatMap(({ name, scope }) => (scope === 'builtin' ? [] : name)),
    );
    this.#services = services;
    this.#loaded = new Holdings(ref, services.pool, () => workspace.policy().allowance.perSession);
  }

  /** It was shown and closed, and nothing is under way in it. */
  get isIdle(): boolean {
    return this.viewers === 0 && this.#users === 0;
  }

  /** Keeps the session's connections for as long as a message or a call is under way. */
  use(): Undo {
    this.#users++;
    return () => void this.#users--;
  }

  entries(): SessionEntry[] {
    const policy = this.workspace.policy();
    return this.workspace
      .catalog()
      .sources.map((source) => this.#entry(source, admit(source, policy, this.selection)));
  }

  entry(name: string): SessionEntry {
    const source = this.workspace.find(name);
    return this.#entry(source, admit(source, this.workspace.policy(), this.selection));
  }

  /** Whether the source may run, but no connection could be planned for it. */
  isRefused(name: string): boolean {
    const built = this.#loaded.get(name)?.built;
    return built !== undefined && 'refusal' in built;
  }

  /** Lets connections follow the declarations: all of them, or only those named. */
  async follow(start: Want['start'], names?: string[]): Promise<void> {
    const named = names && new Set(names);
    const concerned = (name: string): boolean => named?.has(name) ?? true;
    const sources = this.entries()
      .filter(({ source, admission }) => admission.verdict === 'run' && concerned(source.name))
      .map(({ source }) => source);
    const wanted = new Set(sources.map(({ name }) => name));
    const unwanted = [...this.#loaded.keys()].filter((name) => concerned(name) && !wanted.has(name));
    for (const name of unwanted) this.#loaded.delete(name);
    if (unwanted.length > 0) this.enforce();
    for (const name of wanted) if (!this.#loaded.has(name)) this.#planning.add(name);
    if (this.#planning.size > 0) this.#services.changed(this.ref.workspace);

    const due = new Set<string>();
    const apply = (): void => {
      if (due.size === 0) return;
      this.enforce((name) => (due.has(name) ? start : 'on-need'));
      due.clear();
      for (const other of this.#others()) if (other.#loaded.catchUp(this.#loaded)) other.enforce();
    };
    // A plan that waits for a shell profile or a keychain must not hold back the others.
    const early = setInterval(() => {
      try {
        apply();
      } catch {
        // The last call below reports it.
      }
    }, SLOW_PLAN_MS);
    await Promise.all(
      this.workspace.planner.plan(sources).map(async (planning) => {
        const planned = await planning;
        const { name } = planned.source;
        this.#planning.delete(name);
        if (this.#loaded.take(planned) || start === 'now' || !this.#needsNoStart(name)) due.add(name);
      }),
    ).finally(() => clearInterval(early));
    apply();
  }

  /** For a chat that is being shown, which is no reason for a running connection to follow an edit. */
  load(start: Want['start']): Promise<void> {
    for (const other of this.#others()) this.#loaded.join(other.#loaded);
    if (this.holdsAny()) this.enforce();
    const unloaded = this.entries().filter(({ loaded }) => !loaded);
    return this.follow(
      start,
      unloaded.map(({ source }) => source.name),
    );
  }

  /** An idle chat must not keep a server retrying, or running after the chat in front has disconnected it. */
  rest(): void {
    if (!this.holdsAny()) return;
    const others = this.#others().map((other) => other.#loaded);
    if (this.#loaded.shed(others)) this.enforce();
  }

  isStartingAny(): boolean {
    return this.#loaded.keys().some((name) => this.#services.pool.view(this.ref, name)?.state === 'pending');
  }

  holdsAny(): boolean {
    return this.#loaded.size > 0;
  }

  /** Stops whatever is no longer admitted. It follows no edit. */
  enforce(startOf: (name: string) => Want['start'] = () => 'on-need'): void {
    if (this.#released) return;
    const policy = this.workspace.policy();
    const wants: Want[] = [];
    for (const [name, { source, built }] of this.#loaded) {
      const admission = admit(source, policy, this.selection);
      if (admission.verdict !== 'run') this.#loaded.delete(name);
      if (admission.verdict !== 'run' || 'refusal' in built) continue;
      wants.push({
        name,
        plan: built.plan,
        perSession: policy.allowance.perSession.includes(name),
        keepRunning: policy.allowance.keepRunning.includes(name),
        retries: admission.by === 'policy',
        start: startOf(name),
        revalidate: async () => refusalToStart(this.workspace, this.selection, source),
      });
    }
    this.#services.pool.sync(this.ref, wants);
    this.#services.changed(this.ref.workspace);
  }

  /** `fingerprints` are the declarations that the user was shown, needed for those outside policy. */
  async connect(names: string[], fingerprints: ReadonlyMap<string, string> = new Map()): Promise<void> {
    for (const { name } of select(this.workspace, this.selection, names, fingerprints))
      this.#services.activity.record(this.ref.workspace, { kind: 'grant', source: name });
    const retry = (): void => names.forEach((name) => this.#services.pool.retry(this.ref, name));
    await Promise.all([this.follow('now', names).then(retry), this.selection.save()]);
  }

  /** The agent's way to connect. It never undoes a disconnect. */
  async activate(name: string, approvedFingerprint?: string): Promise<void> {
    if (this.selection.disconnected.has(name)) {
      throw new SourcebayError(
        'TOOL_DENIED',
        `The user disconnected ${name}, and only the user can connect it.`,
      );
    }
    await this.connect([name], new Map(approvedFingerprint ? [[name, approvedFingerprint]] : []));
    this.activated.add(name);
  }

  async disconnect(names: string[]): Promise<void> {
    for (const name of names) this.selection.disconnect(name);
    this.enforce();
    await this.selection.save();
  }

  async followPolicy(): Promise<void> {
    this.selection.clear();
    this.enforce();
    await Promise.all([this.follow('if-unseen'), this.selection.save()]);
  }

  release(): void {
    this.#released = true;
    this.#loaded.clear();
    this.#services.pool.release(this.ref);
  }

  #others(): SessionSources[] {
    return this.#services
      .sessionsOf(this.ref.workspace)
      .filter((other) => other !== this && other.holdsAny());
  }

  #needsNoStart(name: string): boolean {
    const state = this.#services.pool.view(this.ref, name)?.state;
    return state === 'connected' || state === 'standby' || state === 'pending';
  }

  #entry(source: Source, admission: Admission): SessionEntry {
    const loaded = this.#loaded.get(source.name);
    if (!loaded) {
      const stuck = this.#services.pool.isStuck(this.ref, source.name);
      return { source, admission, stuck, planning: this.#planning.has(source.name) };
    }
    const refusal = 'refusal' in loaded.built ? loaded.built.refusal : undefined;
    const connection = this.#services.pool.view(this.ref, source.name);
    return { source, admission, refusal, connection, loaded: loaded.source };
  }
}
