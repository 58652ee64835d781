import SearchableMap from 'minisearch/SearchableMap';
import type { Clue } from './request.ts';
import { termsOf } from './terms.ts';
import { THESAURUS } from './thesaurus.ts';

/** The terms that a clue may mean, each with how far it is trusted, from 0 to 1. */
export type Readings = Map<string, number>;

const SYNONYM_TRUST = 0.8;
/** A word that some tool uses is more likely meant as it stands. */
const SYNONYM_TRUST_IF_USED = 0.65;
const TRUST_PER_TYPO = 0.7;
const PHRASE_OPENER_TRUST = 0.5;
const COMPOUND_TRUST = 0.5;
const SHORTEST_GUESS = 4;
const LETTERS_PER_TYPO = 3;
const MOST_TYPOS = 3;
const PREFIX_MEANINGS = new Map([
  ['un', termsOf('remove delete')],
  ['re', termsOf('update')],
]);

const lettersOf = (word: string): string => [...word].sort().join('');
const holds = (whole: string, part: string): boolean => whole.startsWith(part) || whole.endsWith(part);

/** Reads the clues of requests in the light of the terms that a set of tools uses. */
export class Reader {
  readonly #used: ReadonlyMap<string, unknown>;
  #spellings?: SearchableMap;

  constructor(used: ReadonlyMap<string, unknown>) {
    this.#used = used;
  }

  readings({ key, isLiteral, opensPhrase }: Clue): Readings {
    const readings: Readings = new Map();
    const trust = (terms: string[] = [], amount: number): void => {
      const trusted = opensPhrase ? amount * PHRASE_OPENER_TRUST : amount;
      for (const term of terms) readings.set(term, Math.max(trusted, readings.get(term) ?? 0));
    };
    const isUsed = isLiteral && this.#used.has(key);
    if (isUsed) trust([key], 1);
    trust(THESAURUS.get(key), isUsed ? SYNONYM_TRUST_IF_USED : SYNONYM_TRUST);
    if (readings.size > 0 || key.length < SHORTEST_GUESS) return readings;
    trust(this.#compounds(key), COMPOUND_TRUST);
    for (const { term, typos } of this.#corrections(key)) {
      trust([term], TRUST_PER_TYPO ** typos);
      trust(THESAURUS.get(term), SYNONYM_TRUST * TRUST_PER_TYPO ** typos);
    }
    return readings;
  }

  /** The used terms that hold a word or are part of it; for "untag", also "remove". */
  #compounds(word: string): string[] {
    const prefixMeans = PREFIX_MEANINGS.get(word.slice(0, 2));
    if (prefixMeans && this.#used.has(word.slice(2))) return [word.slice(2), ...prefixMeans];
    return [...this.#used.keys()].filter(
      (term) => term.length >= SHORTEST_GUESS && (holds(term, word) || holds(word, term)),
    );
  }

  /** The known terms that are fewest typos away. Two letters that changed places are one typo. */
  #corrections(word: string): { term: string; typos: number }[] {
    this.#spellings ??= SearchableMap.from([...this.#used, ...THESAURUS]);
    const near = [...this.#spellings.fuzzyGet(word, MOST_TYPOS)]
      .map(([term, [, edits]]) => ({ term, typos: lettersOf(term) === lettersOf(word) ? 1 : edits }))
      .filter(({ term, typos }) => term.length >= SHORTEST_GUESS && typos * LETTERS_PER_TYPO <= word.length)
      // Most unknown words are spelled right, and some word of the thesaurus is always a few letters away.
      .filter(({ term, typos }) => typos === 1 || this.#used.has(term));
    const fewest = Math.min(...near.map(({ typos }) => typos));
    return near.filter(({ typos }) => typos === fewest);
  }
}
