import { Emitter } from '../base/emitter.ts';
import { SourcebayError } from '../contract/errors.ts';
import type { Held } from './store.ts';
import { oauthOf, type Target } from './target.ts';

/** `details.question` says which card can put it right, and `details.routine` that nothing has gone wrong. */
export function authRequired(target: Target, cause?: string): SourcebayError {
  const signIn = oauthOf(target) !== undefined;
  const need = `It needs ${signIn ? 'you to sign in' : cause ? 'a new credential' : 'a credential'}.`;
  return new SourcebayError('AUTH_REQUIRED', cause ? `${need} ${cause}` : need, {
    details: { question: signIn ? 'sign-in' : 'credential', routine: !cause },
  });
}

/** What servers have turned away in this run. */
export class Refusals {
  readonly changed = new Emitter();
  readonly #versions = new Map<string, string | undefined>();
  readonly #challenges = new Map<string, string>();

  noteChallenge(target: Target, challenge: string | null): void {
    if (challenge) this.#challenges.set(target.key, challenge);
  }

  record(target: Target, held: Held | undefined): void {
    if (this.refused(target, held)) return;
    this.#versions.set(target.key, held?.version);
    this.changed.emit();
  }

  accepted(target: Target): void {
    if (this.#versions.delete(target.key)) this.changed.emit();
  }

  refused(target: Target, held: Held | undefined): boolean {
    return this.#versions.has(target.key) && this.#versions.get(target.key) === held?.version;
  }

  /** The latest WWW-Authenticate header, which tells a sign-in where to go and what to ask for. */
  challenge(target: Target): string | undefined {
    return this.#challenges.get(target.key);
  }
}
