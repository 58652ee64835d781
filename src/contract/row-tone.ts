import type { RowState, SessionStatus, SourceRow } from './status.ts';

export type Tone = SessionStatus['tone'];

const TONES: Record<RowState, Tone> = {
  connected: 'green',
  standby: 'grey',
  pending: 'grey',
  off: 'grey',
  unauthorized: 'amber',
  unloaded: 'amber',
  needs_auth: 'amber',
  reconnecting: 'amber',
  failed: 'red',
  invalid: 'red',
};

/** The colour of a row's dot, from which the chip's follows. */
export function toneOf({ state, outranked, unverifiedSince }: SourceRow): Tone {
  if (outranked) return 'grey';
  return unverifiedSince === undefined ? TONES[state] : 'amber';
}
