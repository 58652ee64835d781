/**
 * The host words its errors in English, for logs, commands and models as well as the window. A phrasebook gives
 * one sentence of them, or one part of a sentence, another wording.
 *
 * `{name}` stands for text that stays as it came. `{cause}` stands for more of the host's own words, and is looked up
 * in turn. Either one, at the end of a phrase, takes the rest of the message.
 */
export type Phrasebook = Record<string, string>;

const SLOT = /\{(\w+)\}/g;
const SENTENCE_END = /(?<=[.!?]) +|\n/;
/** Longer messages are dumps of other programs, and not worth searching. */
const LONGEST_MESSAGE = 2000;

interface Phrase {
  pattern: RegExp;
  wording: string;
}

function phraseOf([english, wording]: [string, string]): Phrase {
  const source = english
    .replace(/[.*+?^$()|[\]\\]/g, '\\$&')
    .replace(/\{(\w+)\}$/, '(?<$1>.+)')
    .replace(SLOT, '(?<$1>(?:(?![.!?] )[^\\n]){1,300}?)');
  return { pattern: new RegExp(`^${source}${english.endsWith('.') ? '(?=\\s|$)' : '$'}`, 's'), wording };
}

/** Sentences that the phrasebook lacks stay English. */
export function translator(phrasebook: Phrasebook): (message: string) => string {
  const ownWords = ([english]: [string, string]): number => english.replace(SLOT, '').length;
  const phrases = Object.entries(phrasebook)
    .sort((left, right) => ownWords(right) - ownWords(left))
    .map(phraseOf);

  /** The wording of the message's start, and how much of the message that covers. */
  function start(message: string): [string, number] {
    for (const { pattern, wording } of phrases) {
      const match = pattern.exec(message);
      if (!match) continue;
      const fill = (_slot: string, name: string): string =>
        (name === 'cause' ? translate : String)(match.groups?.[name] ?? '');
      return [wording.replace(SLOT, fill), match[0].length];
    }
    const [sentence = ''] = message.split(SENTENCE_END, 1);
    return [sentence, sentence.length];
  }

  function translate(message: string): string {
    if (message === '' || message.length > LONGEST_MESSAGE) return message;
    const [wording, length] = start(message);
    const after = message.slice(length);
    const rest = after.trimStart();
    const gap = after.slice(0, after.length - rest.length);
    // A full-width stop brings its own space.
    return wording + (gap === ' ' && wording.endsWith('。') ? '' : gap) + translate(rest);
  }
  return translate;
}
