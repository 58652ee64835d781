import type { Clock } from '../base/clock.ts';
import { Emitter } from '../base/emitter.ts';
import type { Redactor } from '../base/redaction.ts';
import type { SessionRef } from '../contract/common.ts';
import { SourcebayError, toFailure } from '../contract/errors.ts';
import { maskingOptions } from './masking.ts';
import { sendRequest, until, whenLive } from './requests.ts';
import { SavedOffers } from './saved-offers.ts';
import { SourceLog } from './source-log.ts';
import { StartSlots } from './start-slots.ts';
import { Supervisor, type SupervisorServices } from './supervisor.ts';
import type { Request } from './tolerant-client.ts';
import type { CallOptions, ConnectionView, RawResult, Want } from './types.ts';
import { UNCONFIRMED } from './view.ts';

export interface PoolOptions {
  dataFolder: string;
  clock: Clock;
  random(): number;
  redactor: Redactor;
}

/** A path holds no NUL, so the parts cannot run into each other. */
const ownerKey = ({ workspace, sessionId }: SessionRef): string => `${workspace}\0${sessionId}`;
const connectionKey = (owner: SessionRef, name: string, perSession: boolean): string =>
  `${perSession ? ownerKey(owner) : owner.workspace}\0\0${name}`;

/** Owns every connection. Sessions say what they want; it knows nothing of files, trust or sign-ins. */
export class McpClientPool {
  /** The workspace in which some view has changed. */
  readonly changed = new Emitter<string>();
  readonly #services: SupervisorServices;
  readonly #supervisors = new Map<string, Supervisor>();
  readonly #owners = new Map<string, { owner: SessionRef; held: Map<string, Supervisor> }>();
  readonly #logs = new Map<string, SourceLog>();
  #disposed = false;

  constructor({ dataFolder, clock, random, redactor }: PoolOptions) {
    const saved = new SavedOffers(dataFolder, redactor);
    this.#services = { clock, random, redactor, saved, slots: new StartSlots(clock) };
  }

  /** Makes `wants` the whole of what the session holds. It never waits, and touches only what differs. */
  sync(owner: SessionRef, wants: Want[]): void {
    if (this.#disposed) return;
    const before = this.#held(owner);
    const held = new Map(wants.map((want) => [want.name, this.#supervisorFor(owner, want)]));
    if (held.size > 0) this.#owners.set(ownerKey(owner), { owner, held });
    else this.#owners.delete(ownerKey(owner));
    for (const [name, supervisor] of before)
      if (held.get(name) !== supervisor) supervisor.drop(owner.sessionId);
    for (const want of wants) held.get(want.name)?.want(owner.sessionId, want);
    if (
      before.size !== held.size ||
      held.entries().some(([name, supervisor]) => before.get(name) !== supervisor)
    ) {
      this.changed.emit(owner.workspace);
    }
  }

  release(owner: SessionRef): void {
    this.sync(owner, []);
  }

  names(owner: SessionRef): string[] {
    return [...this.#held(owner).keys()];
  }

  view(owner: SessionRef, name: string): ConnectionView | undefined {
    return this.#held(owner).get(name)?.view;
  }

  /** Whether its process was told to stop and has not exited, even if no session holds it any more. */
  isStuck(owner: SessionRef, name: string): boolean {
    return [false, true].some(
      (perSession) =>
        this.#supervisors.get(connectionKey(owner, name, perSession))?.view.error === UNCONFIRMED,
    );
  }

  log(workspace: string, name: string): SourceLog {
    const key = `${workspace}\0${name}`;
    const log = this.#logs.get(key) ?? new SourceLog(this.#services.clock, this.#services.redactor);
    this.#logs.set(key, log);
    return log;
  }

  /** Waits, at most `waitMs`, while the source is starting or fetching a changed tool list. Never rejects. */
  async settled(owner: SessionRef, name: string, waitMs: number, signal?: AbortSignal): Promise<void> {
    const supervisor = this.#held(owner).get(name);
    const done = (): boolean => !supervisor?.starting && !supervisor?.live?.watch.refreshing;
    if (!supervisor || done()) return;
    const limit = new AbortController();
    const disarm = Number.isFinite(waitMs)
      ? this.#services.clock.after(waitMs, () => limit.abort())
      : undefined;
    await until(supervisor, done, AbortSignal.any(signal ? [limit.signal, signal] : [limit.signal]))
      .catch(() => undefined)
      .finally(disarm);
  }

  /** Starts a source that is on standby. */
  warm(owner: SessionRef, name: string): void {
    const supervisor = this.#held(owner).get(name);
    supervisor?.use();
    supervisor?.send({ type: 'need' });
  }

  /** Also ends a backoff or a pause, and rechecks a source that is connected. */
  retry(owner: SessionRef, name: string): void {
    const supervisor = this.#held(owner).get(name);
    void supervisor?.live?.health?.check();
    supervisor?.send({ type: 'retry' });
  }

  /** Retries what was waiting for a sign-in or for the vault. */
  credentialsChanged(workspace: string | undefined, name: string): void {
    for (const supervisor of this.#allOf(workspace, name)) {
      if (/^(AUTH_|VAULT_|FORBIDDEN$)/.test(supervisor.view.error?.code ?? ''))
        supervisor.send({ type: 'retry' });
    }
  }

  /** After a sign-out or a change of account, so that nothing goes on in the earlier user's session. */
  reconnect(workspace: string | undefined, name: string): void {
    this.#services.saved.forget(workspace, name);
    for (const supervisor of this.#allOf(workspace, name)) {
      const onStandby = supervisor.view.state === 'standby' && !supervisor.finished;
      if (supervisor.live || supervisor.starting || onStandby) supervisor.send({ type: 'restart' });
      supervisor.forgetSaved();
    }
  }

  /** The user is at work in this session, so its sources are worth probing. */
  touch(owner: SessionRef): void {
    for (const supervisor of this.#held(owner).values()) supervisor.live?.health?.use();
  }

  /** After sleep nothing that was known can be relied on, and a wait for the network may be over. */
  recheck(): void {
    for (const supervisor of this.#supervisors.values()) {
      void supervisor.live?.health?.check();
      if (supervisor.view.retryAt !== undefined) supervisor.send({ type: 'retry' });
    }
  }

  callTool(
    owner: SessionRef,
    name: string,
    tool: string,
    args: Record<string, unknown>,
    options: CallOptions = {},
  ): Promise<RawResult> {
    return this.request(
      owner,
      name,
      { method: 'tools/call', params: { name: tool, arguments: args } },
      options,
    );
  }

  /** Starts the source if need be. Rejects with a SourcebayError. */
  async request(
    owner: SessionRef,
    name: string,
    request: Request,
    options: CallOptions = {},
  ): Promise<RawResult> {
    const { clock, redactor } = this.#services;
    try {
      const supervisor = this.#holding(owner, name);
      const live = supervisor.live ?? (await whenLive(supervisor, options.signal));
      // The session may have let go of it during the wait, while another kept it running.
      this.#holding(owner, name);
      return await sendRequest(
        supervisor,
        live,
        { sessionId: owner.sessionId, clock },
        request,
        maskingOptions(options, redactor),
      );
    } catch (error) {
      const failure = toFailure(error);
      throw SourcebayError.from({ ...failure, message: redactor.mask(failure.message) });
    }
  }

  /** Stops everything, and waits until each exit is confirmed or given up on. */
  async dispose(): Promise<void> {
    for (const { owner } of this.#owners.values()) this.release(owner);
    this.#disposed = true;
    await Promise.all([
      ...this.#supervisors.values().map((supervisor) => until(supervisor, () => !supervisor.closing)),
      this.#services.saved.flush(),
    ]);
  }

  #held(owner: SessionRef): ReadonlyMap<string, Supervisor> {
    return this.#owners.get(ownerKey(owner))?.held ?? new Map();
  }

  /** With no workspace, as for a personal source, in all of them. */
  #allOf(workspace: string | undefined, name: string): Supervisor[] {
    return [...this.#supervisors.values()].filter(
      (each) => each.name === name && (workspace ?? each.workspace) === each.workspace,
    );
  }

  #holding(owner: SessionRef, name: string): Supervisor {
    const supervisor = this.#held(owner).get(name);
    if (!supervisor) throw new SourcebayError('NOT_FOUND', 'The source is not connected in this chat.');
    return supervisor;
  }

  #supervisorFor(owner: SessionRef, want: Want): Supervisor {
    const { workspace } = owner;
    const key = connectionKey(owner, want.name, want.perSession);
    const existing = this.#supervisors.get(key);
    if (existing) return existing;
    const supervisor = new Supervisor(workspace, want, this.log(workspace, want.name), this.#services);
    let shown = supervisor.view;
    supervisor.stirred.on(() => {
      if (supervisor.finished && this.#supervisors.get(key) === supervisor) this.#supervisors.delete(key);
      if (shown === supervisor.view) return;
      shown = supervisor.view;
      this.changed.emit(workspace);
    });
    this.#supervisors.set(key, supervisor);
    return supervisor;
  }
}
