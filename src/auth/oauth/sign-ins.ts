import type { Undo } from '../../base/clock.ts';
import { Emitter } from '../../base/emitter.ts';
import type { SignInOptions, SignInState } from '../../contract/credentials.ts';
import { SourcebayError, toFailure, type Failure } from '../../contract/errors.ts';
import type { Login } from '../records.ts';
import type { AuthServices } from '../services.ts';
import type { Target } from '../target.ts';
import { CallbackPorts } from './callback-ports.ts';
import type { Authorization } from './prepare.ts';

const STATE_LIFE_MS = 5 * 60_000;
const CANCELLED = 'The sign-in was cancelled.';
const EXPIRED: Failure = {
  code: 'AUTH_STATE_MISMATCH',
  message: 'The sign-in was not finished within five minutes. Start it again.',
};

interface Flow {
  target: Target;
  state?: SignInState;
  /** Present only while its answer is awaited, so that an answer is taken once. */
  authorization?: Authorization;
  undos: Undo[];
}

/** The sign-ins that this host began, one for each source at most. A failed one leaves any stored login alone. */
export class SignIns {
  readonly changed = new Emitter();
  readonly #services: AuthServices;
  readonly #flows = new Map<string, Flow>();
  readonly #ports = new CallbackPorts((url) => this.finish(url));

  constructor(services: AuthServices) {
    this.#services = services;
  }

  stateOf(target: Target): SignInState | undefined {
    return this.#flows.get(target.key)?.state;
  }

  /** Opens no browser: that is for the client to do, with the URL of a waiting state. */
  async begin(target: Target, options: SignInOptions = {}): Promise<SignInState> {
    this.cancel(target);
    const flow: Flow = { target, undos: [] };
    this.#flows.set(target.key, flow);
    try {
      return await this.#prepare(flow, options);
    } catch (error) {
      return this.#end(flow, { step: 'failed', error: this.#failure(error) });
    }
  }

  /** An answer that matches no waiting sign-in changes nothing, so a stray link cannot end or start one. */
  async finish(url: string): Promise<{ source: string }> {
    const answer = URL.parse(url.trim(), 'http://localhost')?.searchParams ?? new URLSearchParams();
    const flow = this.#flows
      .values()
      .find(({ authorization }) => authorization?.state === answer.get('state'));
    const authorization = flow?.authorization;
    if (!flow || !authorization) {
      const message =
        'This address belongs to no sign-in that is waiting. It may be used, expired or incomplete.';
      throw new SourcebayError('AUTH_STATE_MISMATCH', message);
    }
    flow.authorization = undefined;
    try {
      if (flow.state?.step === 'waiting' && this.#services.clock.now() >= flow.state.expiresAt)
        throw SourcebayError.from(EXPIRED);
      await this.#keep(flow, await authorization.complete(answer));
      return { source: flow.target.owner.source };
    } catch (error) {
      const failure = this.#failure(error);
      this.#end(flow, { step: 'failed', error: failure });
      throw SourcebayError.from(failure);
    }
  }

  cancel(target: Target): void {
    const flow = this.#flows.get(target.key);
    if (!flow) return;
    this.#flows.delete(target.key);
    this.#end(flow, { step: 'failed', error: { code: 'CANCELLED', message: CANCELLED } });
  }

  dispose(): void {
    for (const { target } of [...this.#flows.values()]) this.cancel(target);
  }

  async #prepare(flow: Flow, options: SignInOptions): Promise<SignInState> {
    const { clock, store } = this.#services;
    // A vault that will not open is reported before the user has gone through the browser for nothing.
    await store.client(flow.target);
    const { prepareSignIn } = await import('./prepare.ts');
    const prepared = await prepareSignIn(this.#services, flow.target, options, async (wanted) => {
      const { port, close } = await this.#ports.open(wanted);
      flow.undos.push(close);
      return port;
    });
    this.#demandCurrent(flow);
    if ('login' in prepared) return this.#keep(flow, prepared.login);
    if ('clientNeededFor' in prepared)
      return this.#end(flow, { step: 'client-needed', redirectUri: prepared.clientNeededFor });
    flow.authorization = prepared;
    flow.undos.push(
      clock.after(
        STATE_LIFE_MS,
        () => flow.authorization && this.#end(flow, { step: 'failed', error: EXPIRED }),
      ),
    );
    flow.state = { step: 'waiting', url: prepared.url, expiresAt: clock.now() + STATE_LIFE_MS };
    this.changed.emit();
    return flow.state;
  }

  async #keep(flow: Flow, login: Login): Promise<SignInState> {
    this.#demandCurrent(flow);
    await this.#services.store.write(flow.target, login);
    await this.#services.store.remove(flow.target, 'step-up');
    return this.#end(flow, { step: 'done' });
  }

  #demandCurrent(flow: Flow): void {
    if (this.#flows.get(flow.target.key) !== flow) throw new SourcebayError('CANCELLED', CANCELLED);
  }

  #failure(error: unknown): Failure {
    const failure = toFailure(error);
    return { ...failure, message: this.#services.redactor.mask(failure.message) };
  }

  #end(flow: Flow, state: SignInState): SignInState {
    flow.undos.splice(0).forEach((undo) => undo());
    flow.authorization = undefined;
    flow.state = state;
    this.changed.emit();
    return state;
  }
}
