import { toneOf, type Tone } from '../contract/row-tone.ts';
import type { SessionStatus, SourceRow } from '../contract/status.ts';

function chipTone(rows: SourceRow[]): Tone {
  const tones = new Set(rows.map(toneOf));
  if (tones.has('red')) return 'red';
  if (tones.has('amber')) return 'amber';
  return tones.has('green') && !rows.some(({ state }) => state === 'pending') ? 'green' : 'grey';
}

/** The chip speaks of what was declared, so the built-in source counts for nothing. */
export function chipOf(allRows: SourceRow[]): Pick<SessionStatus, 'usable' | 'declared' | 'tone'> {
  const rows = allRows.filter(({ scope, outranked }) => scope !== 'builtin' && !outranked);
  return {
    usable: rows.filter(({ state }) => state === 'connected' || state === 'standby').length,
    // Twins that are all refused, or a broken file, are more rows but no more sources.
    declared: new Set(rows.flatMap(({ name }) => name ?? [])).size,
    tone: chipTone(rows),
  };
}
