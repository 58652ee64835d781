import { ACTIONS } from './actions.ts';
import type { Entry, Field } from './fields.ts';
import type { Readings } from './readings.ts';
import type { Clue } from './request.ts';
import { termsOf } from './terms.ts';

export type Match = { entry: Entry; term: string; score: number };

const FIELD_WEIGHTS: Record<Field, number> = {
  name: 1.7,
  source: 1,
  summary: 1.4,
  description: 0.5,
  inputs: 0.35,
  choices: 0.8,
};
/** The two constants of BM25F: how soon more mentions stop counting, and how much a long field dilutes one. */
const SATURATION = 0.9;
const DILUTION = 0.4;
/** These say little: a verb that merely asks to be shown something, and one that stands where verbs seldom do. */
const WEAK_VERB_WEIGHT = 0.6;
const SHOWING_VERBS = new Set(termsOf('get read retrieve list fetch show view check'));

/** Which tools use which terms, scored by BM25F. */
export class TermIndex {
  /** For each term, how prominent it is in each tool that has it. */
  readonly postings = new Map<string, Map<Entry, number>>();
  readonly #size: number;

  constructor(entries: Entry[]) {
    this.#size = entries.length;
    for (const field of Object.keys(FIELD_WEIGHTS) as Field[]) {
      const filled = entries.filter(({ fields }) => fields[field].length > 0);
      const usualLength =
        filled.reduce((total, { fields }) => total + fields[field].length, 0) / filled.length;
      for (const entry of filled) {
        const terms = entry.fields[field];
        const weight = FIELD_WEIGHTS[field] / (1 - DILUTION + (DILUTION * terms.length) / usualLength);
        for (const term of new Set(terms)) {
          const postings = this.postings.get(term) ?? new Map<Entry, number>();
          this.postings.set(term, postings.set(entry, (postings.get(entry) ?? 0) + weight));
        }
      }
    }
  }

  /** A clue counts once for each tool, by its best reading, however many synonyms also match. */
  matches({ key, leads }: Clue, readings: Readings): Match[] {
    const rarity = (count: number): number => Math.log(1 + this.#size / count);
    const usersOf = (term: string): Map<Entry, number> => this.postings.get(term) ?? new Map<Entry, number>();
    const reached = new Set([...readings.keys()].flatMap((term) => [...usersOf(term).keys()]));
    const best = new Map<Entry, Match>();
    for (const [term, trust] of readings) {
      const users = usersOf(term);
      // A rare synonym says no more than the word itself, and little if the word has others all over the list.
      const telling = rarity(Math.max(users.size, usersOf(key).size)) + rarity(reached.size);
      const isWeak = leads ? SHOWING_VERBS.has(term) : ACTIONS.has(term);
      const worth = trust * telling * (isWeak ? WEAK_VERB_WEIGHT : 1);
      for (const [entry, prominence] of users) {
        const score = (worth * prominence) / (prominence + SATURATION);
        if (score > (best.get(entry)?.score ?? 0)) best.set(entry, { entry, term, score });
      }
    }
    return [...best.values()];
  }
}
