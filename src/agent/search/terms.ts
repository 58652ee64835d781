import { stemmer } from 'stemmer';
import { STOP_WORDS } from './stop-words.ts';

export const LONGEST_TEXT = 1500;

/** Two ways to write one word, in requests and in tools alike. */
const SPELLINGS = new Map(
  `repo repository, org organization, organisation organization, dir directory, folder directory, db database,
   config configuration, info information, doc document, msg message, env environment, var variable,
   js javascript, ts typescript, md markdown, a11y accessibility, k8s kubernetes, img image, param parameter,
   licence license, colour color, analyse analyze, analysis analyze, children child, people person,
   made make, wrote write, sent send, ran run, took take, gave give, went go, got get, found find, built build`
    .split(/,\s+/)
    .map((pair) => pair.split(' ').map(stemmer) as [string, string]),
);

/** A word's stem, and whether it means anything by itself. */
export type Word = { term: string; isFiller: boolean };

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });

/** A large list repeats the same few thousand words, and analysing them is most of the cost of indexing it. */
const knownRuns = new Map<string, Word[]>();
const MOST_KNOWN_RUNS = 50_000;

function wordsOfRun(run: string): Word[] {
  // Scripts without spaces need a dictionary to find their words.
  const parts = /^\w+$/.test(run)
    ? run.split(/(?<=[a-z\d])(?=[A-Z])/)
    : [...segmenter.segment(run)].map(({ segment }) => segment);
  // People type a name in mixed case, such as "JavaScript", as one word.
  return (/^[A-Z][a-z]+[A-Z][a-z]+$/.test(run) ? [run, ...parts] : parts).map((part) => {
    const stem = stemmer(part);
    return { term: SPELLINGS.get(stem) ?? stem, isFiller: STOP_WORDS.has(part.toLowerCase()) };
  });
}

export function wordsOf(text: string): Word[] {
  if (knownRuns.size > MOST_KNOWN_RUNS) knownRuns.clear();
  const words: Word[] = [];
  for (const run of text.slice(0, LONGEST_TEXT).match(/[\p{L}\p{N}]+/gu) ?? []) {
    let known = knownRuns.get(run);
    if (!known) knownRuns.set(run, (known = wordsOfRun(run)));
    for (const word of known) words.push(word);
  }
  return words;
}

/** The stems of the words that carry meaning, in order. */
export const termsOf = (text: string): string[] =>
  wordsOf(text)
    .filter(({ isFiller }) => !isFiller)
    .map(({ term }) => term);
