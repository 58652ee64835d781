import { isDeepStrictEqual } from 'node:util';
import type { Clock, Undo } from '../base/clock.ts';
import { Emitter } from '../base/emitter.ts';
import type { Redactor } from '../base/redaction.ts';
import { SourcebayError, type Failure } from '../contract/errors.ts';
import type { ConnectionPlan } from '../servers/plan.ts';
import { Attempt, type Live } from './attempt.ts';
import { heading, INITIAL, transition, type Event } from './machine.ts';
import type { SavedOffers, Sighting } from './saved-offers.ts';
import type { SourceLog } from './source-log.ts';
import type { StartSlots } from './start-slots.ts';
import type { ConnectionView, Want } from './types.ts';
import { describe, sameView } from './view.ts';

const IDLE_STOP_MS = 10 * 60_000;

export interface SupervisorServices {
  clock: Clock;
  random(): number;
  redactor: Redactor;
  slots: StartSlots;
  saved: SavedOffers;
}

/** Runs the machine for one connection, on behalf of the sessions that want it. */
export class Supervisor {
  /** Something may have changed, in the view or in what `starting` and `finished` say. */
  readonly stirred = new Emitter();
  readonly workspace: string;
  readonly name: string;
  plan: ConnectionPlan;
  view: ConnectionView;
  attempt?: Attempt;
  readonly #services: SupervisorServices;
  readonly #log: SourceLog;
  readonly #wants = new Map<string, Want>();
  #state = INITIAL;
  #sighting?: Sighting;
  #forgotten = false;
  /** Paused by a revalidation, which the next sync overrules. */
  #refused = false;
  #usedAt = 0;
  #disarm?: Undo;

  constructor(workspace: string, { name, plan }: Want, log: SourceLog, services: SupervisorServices) {
    this.workspace = workspace;
    this.name = name;
    this.plan = plan;
    this.#log = log;
    this.#services = services;
    this.#sighting = services.saved.read(workspace, name, plan);
    this.view = this.#describe();
  }

  get live(): Live | undefined {
    return this.#state.phase.kind === 'connected' ? this.attempt?.live : undefined;
  }

  get starting(): boolean {
    return this.#state.phase.kind !== 'stuck' && heading(this.#state.phase).kind === 'connecting';
  }

  get closing(): boolean {
    return this.#state.phase.kind === 'closing';
  }

  /** Nobody wants it and nothing of it is left. */
  get finished(): boolean {
    return this.#wants.size === 0 && this.#state.phase.kind === 'idle';
  }

  want(sessionId: string, want: Want): void {
    const { start } = want;
    // A session that only repeats itself must not undo an edit that another one has followed since.
    const plan = this.#wants.get(sessionId)?.plan === want.plan ? this.plan : want.plan;
    const replaced = plan.signature !== this.plan.signature || this.#refused;
    const wasActive = heading(this.#state.phase).kind !== 'idle';
    if (plan.identity !== this.plan.identity) {
      this.#sighting = this.#services.saved.read(this.workspace, this.name, plan);
    }
    this.#wants.set(sessionId, want);
    this.plan = plan;
    this.#refused = false;
    if (replaced && wasActive) this.#step({ type: 'restart' });
    else if (start === 'now' || (start === 'if-unseen' && !this.#sighting)) this.#step({ type: 'need' });
    this.live?.health?.use();
    this.#publish();
  }

  drop(sessionId: string): void {
    this.#wants.delete(sessionId);
    this.live?.connection.calls.fail(
      new SourcebayError('CANCELLED', 'The source was disconnected. The call may have run.'),
      sessionId,
    );
    if (this.#wants.size === 0) this.send({ type: 'stop' });
  }

  use(): void {
    this.#usedAt = this.#services.clock.now();
  }

  /** The saved list would let a signed-out source pass for one on standby. Open chats keep it, to ask for a sign-in. */
  forgetSaved(): void {
    this.#forgotten = true;
    this.#services.saved.forget(this.workspace, this.name);
  }

  send(event: Event): void {
    this.#step(event);
    this.#publish();
  }

  #step(event: Event): void {
    const { state, effect } = transition(this.#state, event, this.#services.clock.now());
    if (state === this.#state) return;
    this.#state = state;
    if (effect === 'open') this.attempt = this.#open(state.attempt);
    if (effect === 'close') void this.attempt?.close().then(() => this.send({ type: 'closed' }));
    this.#arm();
  }

  #arm(): void {
    const { clock } = this.#services;
    const { phase } = this.#state;
    const at = (time: number, run: () => void): Undo => clock.after(Math.max(0, time - clock.now()), run);
    this.#disarm?.();
    if ('until' in phase) this.#disarm = at(phase.until, () => this.send({ type: 'due' }));
    else if (phase.kind === 'connected')
      this.#disarm = at(this.#usedAt + IDLE_STOP_MS, () => this.#stopIfIdle());
  }

  #stopIfIdle(): void {
    if (this.#anyWant('keepRunning') || this.live?.connection.calls.size) this.use();
    if (this.#services.clock.now() - this.#usedAt < IDLE_STOP_MS) return this.#arm();
    this.#log.add('host', 'Stopped after ten idle minutes.');
    this.send({ type: 'stop' });
  }

  #anyWant(flag: 'keepRunning' | 'retries'): boolean {
    return this.#wants.values().some((want) => want[flag]);
  }

  #open(attempt: number): Attempt {
    const { clock, redactor, slots, random } = this.#services;
    const { failures } = this.#state;
    if (failures === 0) this.use();
    return new Attempt({
      workspace: this.workspace,
      plan: this.plan,
      log: this.#log,
      clock,
      redactor,
      slots,
      remembered: this.#sighting?.dialect,
      recovering: failures > 0,
      refusal: () => this.#refusal(attempt),
      changed: () => this.#publish(),
      opened: () => {
        // A gateway that cuts a quiet stream every minute must not keep an unused connection going all day.
        if (failures !== 1) this.use();
        this.send({ type: 'opened', attempt });
      },
      faulted: (error) => {
        if (error.code === 'PROCESS_EXITED' || error.code === 'START_TIMEOUT') this.#doubtDialect();
        this.send({ type: 'fault', attempt, error, retries: this.#anyWant('retries'), random: random() });
        if (error.code === 'AUTH_REQUIRED') this.forgetSaved();
      },
    });
  }

  /** It may start if one session that wants this very plan is still allowed to have it. */
  async #refusal(attempt: number): Promise<Failure | undefined> {
    let refusal: Failure | undefined = {
      code: 'DECLARATION_CHANGED',
      message: 'The declaration has changed since this chat connected to it.',
    };
    for (const want of this.#wants.values()) {
      if (want.plan.signature !== this.plan.signature) continue;
      refusal = await want.revalidate();
      if (!refusal) return undefined;
    }
    if (attempt === this.#state.attempt && this.#state.phase.kind === 'connecting') this.#refused = true;
    return refusal;
  }

  #remember({ connection: { dialect }, watch }: Live): void {
    const known = this.#forgotten ? undefined : this.#sighting;
    if (known?.offer === watch.offer && known.dialect === dialect) return;
    const same = known !== undefined && isDeepStrictEqual(known.offer, watch.offer);
    // From here on the two are one object, so an unchanged list keeps its identity.
    if (same) watch.offer = known.offer;
    if (same && known.dialect === dialect) return;
    this.#keep({ identity: this.plan.identity, dialect, offer: watch.offer });
  }

  /** A server that was replaced by one of another generation may exit or hang instead of refusing. */
  #doubtDialect(): void {
    if (this.attempt?.step === 'handshake' && this.#sighting?.dialect)
      this.#keep({ ...this.#sighting, dialect: undefined });
  }

  #keep(sighting: Sighting): void {
    this.#sighting = sighting;
    this.#forgotten = false;
    this.#services.saved.save(this.workspace, this.name, sighting);
  }

  #describe(): ConnectionView {
    const unverifiedSince = this.live?.health?.unverifiedSince;
    return {
      ...this.#sighting?.offer,
      ...describe(this.#state, this.#sighting !== undefined),
      ...(unverifiedSince !== undefined && { unverifiedSince }),
      signature: this.plan.signature,
    };
  }

  #publish(): void {
    if (this.live) this.#remember(this.live);
    const view = this.#describe();
    if (!sameView(view, this.view)) this.view = view;
    this.stirred.emit();
  }
}
