import { LONGEST_TEXT, wordsOf } from './terms.ts';
import { THESAURUS } from './thesaurus.ts';

/** A word or a phrase of a request. */
export interface Clue {
  key: string;
  /** False for phrases and fillers, which count only through what the thesaurus says they mean. */
  isLiteral: boolean;
  /** Among the first words, where the verb stands. */
  leads: boolean;
  /** The first word of a phrase, such as "pull" in "pull up", where it may not mean what it does alone. */
  opensPhrase: boolean;
}

/** Values and short forms, which say what kind of thing is meant. */
const REWRITES: [RegExp, string][] = [
  [/\b[\w.+-]+@[\w-]+\.[\w.]+/g, ' email '],
  [/\b(https?:\/\/\S+|localhost:\d+|[\w-]+(\.[\w-]+)*\.(com|org|net|io|dev|app)\b\S*)/gi, ' url '],
  [/(?:[\w~/-]+|\B)\.(png|jpe?g|gif|svg|mp3|wav)\b/gi, ' $1 file '],
  [/(?:[\w~/-]+|\B)\.(?!log\b)[a-z]{1,4}\b/gi, ' file '],
  [/(?<!console)\.log\b/g, ' file '],
  [/(?<!\S)[~.]?\/[\w/-]+/g, ' directory '],
  [/\$[A-Z_]+\b|\b[A-Z]+(_[A-Z]+)+\b|\b(PATH|HOME)\b/g, ' environment variable '],
  [/(?<!\S)#[a-z][\w-]*/g, '$& channel '],
  [/\b\d+ ?(\+|and|plus|added to) ?\d+\b/g, ' sum number '],
  [/\b(40[0-4]|50[0-4])s?\b(?! ?(by|x)\b)/g, ' http error '],
  [/\b\d+ ?(x|by) ?\d+\b/g, ' dimensions '],
  [/\b\d+(px|[kmg]b)\b/gi, ' $1 '],
  [/\b\d+\b/g, ' '],
  [/\b(prs?|mrs?|merge requests?)\b/gi, 'pull request'],
  [/\b(show|give|tell|get) me\b|\bfor me\b/gi, '$1'],
  // A question asks to read something, not to change it.
  [/^(which|what) (?=\w+s\b)(?!(is|was|does|has)\b)/gi, 'list '],
  [/^(what|which|who|when|did|does|is|are|has|any)\b/gi, 'get $1'],
];

/** These may stand apart from their verb, as in "shut it down". */
const PARTICLES = new Set(
  wordsOf('up down out off on over back away in into know from').map(({ term }) => term),
);
const PHRASE_LENGTHS = [2, 3, 4];
const LEADING_WORDS = 2;
const PLURAL = /\b(all|every)\b|[a-z]{2}[^su\W]s\b/i;

/** The distinct clues of a request, and its terms in order. */
export function readRequest(request: string): { clues: Clue[]; terms: string[]; speaksOfMany: boolean } {
  const words = wordsOf(
    REWRITES.reduce(
      (text, [shape, plain]) => text.replace(shape, plain),
      request.slice(0, LONGEST_TEXT).trim(),
    ),
  );
  const all = words.map(({ term }) => term);
  const found = words.flatMap(({ term, isFiller }, at) => {
    const phrases = PHRASE_LENGTHS.flatMap((length) => [
      all.slice(at, at + length).join(' '),
      PARTICLES.has(all[at + length] ?? '') ? `${term} ${all[at + length]}` : '',
    ]);
    const known = phrases.filter((key) => key.includes(' ') && THESAURUS.has(key));
    const word = { key: term, isLiteral: !isFiller, opensPhrase: known.length > 0, at };
    return [
      ...known.map((key) => ({ key, isLiteral: false, opensPhrase: false, at })),
      ...(word.isLiteral || THESAURUS.has(term) ? [word] : []),
    ];
  });
  const firstAt = found[0]?.at ?? 0;
  const clues = new Map<string, Clue>();
  for (const { at, ...clue } of found) {
    if (!clues.get(clue.key)?.isLiteral)
      clues.set(clue.key, { ...clue, leads: at < firstAt + LEADING_WORDS });
  }
  return {
    clues: [...clues.values()],
    speaksOfMany: PLURAL.test(request.slice(0, LONGEST_TEXT)),
    terms: words.filter(({ isFiller }) => !isFiller).map(({ term }) => term),
  };
}
