// A line of a word list is either words that stand for each other, `create, make, add`, or words and phrases
// followed by the plain words that a tool would use for them, `get rid, wipe > delete remove`, which leads one
// way only. The lists hold the words of a language and of its subjects, never those of a particular server.
import { CHINESE_WORDS } from './chinese-words.ts';
import { EVERYDAY_WORDS } from './everyday-words.ts';
import { SUBJECT_WORDS } from './subject-words.ts';
import { termsOf, wordsOf } from './terms.ts';

const entries = new Map<string, string[]>();
for (const line of [EVERYDAY_WORDS, SUBJECT_WORDS, CHINESE_WORDS].join('').split('\n')) {
  if (!line || line.startsWith('#')) continue;
  const [phrases = '', plain = phrases] = line.split(' > ');
  const meanings = termsOf(plain);
  for (const phrase of phrases.split(', ')) {
    const key = wordsOf(phrase)
      .map(({ term }) => term)
      .join(' ');
    entries.set(key, [...(entries.get(key) ?? []), ...meanings]);
  }
}

/** The terms that a term may mean, or a phrase of terms with spaces between them. */
export const THESAURUS: ReadonlyMap<string, string[]> = entries;
