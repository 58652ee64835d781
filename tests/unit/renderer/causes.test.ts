import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { phrasebook, translate } from '../../../renderer/i18n/zh/causes.ts';
import { messageOf } from '../../../src/contract/errors.ts';
import { parseText } from '../../../src/sources/formats/parse.ts';
import { hostPhrases } from '../../support/host-phrases.ts';

const shapeOf = (phrase: string) => phrase.replace(/\{\w+\}/g, '{}');
const slotsOf = (phrase: string) => phrase.match(/\{\w+\}/g)?.sort();
const { sentences, refusals, sentencesOf } = hostPhrases();

function jsonFault(text: string) {
  try {
    parseText(text, 'json');
  } catch (error) {
    return messageOf(error);
  }
  return '';
}
const BAD_JSON = ['{a}', '{1}', '[,]', '{"a" 1}', '[1 2]', '1 2', '["a\n"]', '["\\x"]', '["\t"]'];

test('every phrase is one that the host still says', () => {
  const parserSays = BAD_JSON.map((text) => jsonFault(text).replace(/.*: |\.$/g, ''));
  // A phrase may get its full stop from the message around it, or lose it there.
  const isSaid = (shape: string) =>
    [shape, `${shape}.`, shape.replace(/\.$/, '')].some((form) => sentences.has(form));
  const stale = Object.keys(phrasebook).filter((key) => !isSaid(shapeOf(key)) && !parserSays.includes(key));
  expect(stale, 'Reword or remove these in renderer/i18n/zh/causes').toEqual([]);
});

test('every refusal of a declaration or a field has a Chinese wording', () => {
  const shapes = new Set(['{}', ...Object.keys(phrasebook).map(shapeOf)]);
  const lacking = refusals.filter(
    (forms) => !forms.some((form) => sentencesOf(form).every((sentence) => shapes.has(sentence))),
  );
  expect(refusals.length).toBeGreaterThan(30);
  expect(lacking, 'Add these to renderer/i18n/zh/causes').toEqual([]);
});

test('a phrase gets its own wording, with all of its values', () => {
  const fill = (phrase: string) => phrase.replace(/\{(\w+)\}/g, '<$1>');
  for (const [english, chinese] of Object.entries(phrasebook)) {
    expect(slotsOf(chinese), english).toEqual(slotsOf(english));
    expect(translate(fill(english)), english).toBe(fill(chinese));
  }
});

test.each([
  [
    `.mcp.json, line 2: ${jsonFault('[1 2]')} What it declared before is still in use.`,
    '.mcp.json 第 2 行：这不是有效的 JSON：缺少逗号。之前声明的内容仍在使用。',
  ],
  [
    'a is not available: The command "$& {cause}" was not found.\nb is not available: It needs a value for KEY.',
    'a 不可用：找不到命令“$& {cause}”。\nb 不可用：需要为 KEY 提供值。',
  ],
  ['Acme answered 429: Slow down. Try again.', 'Acme 返回了 429：Slow down. Try again.'],
  ['Something new. The call may have run.', 'Something new. 调用可能已经执行。'],
])('words from elsewhere stay as they came: %s', (english, chinese) => {
  expect(translate(english)).toBe(chinese);
});

test('text that holds no phrase is unchanged', async () => {
  const text = fc.string({ unit: fc.constantFrom('x', ' ', '.', ':', '\n', '{', '!'), maxLength: 60 });
  await fc.assert(
    fc.property(text, (message) => translate(message) === message),
    { seed: 1 },
  );
});
