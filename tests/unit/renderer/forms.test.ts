import { expect, test } from 'vitest';
import { mentionAt } from '../../../renderer/chat/composer/mention.ts';
import { defaultEntry, type Entry, fieldsOf, readEntry } from '../../../renderer/ui/schema-fields.ts';

const fieldFor = (schema: object, required = false) =>
  fieldsOf({ properties: { a: schema }, required: required ? ['a'] : [] })[0];

test.each<[object, Entry, object]>([
  [{ type: 'string' }, ' kept ', { value: ' kept ' }],
  [{ type: 'string' }, '', {}],
  [{ type: 'string', maxLength: 2 }, '😀😀', { value: '😀😀' }],
  [{ type: 'string', format: 'email' }, 'ada', { problem: { key: 'email' } }],
  [{ type: 'string', format: 'uri' }, 'example.com', { problem: { key: 'uri' } }],
  [{ type: 'number' }, '0', { value: 0 }],
  [{ type: 'number' }, '  ', {}],
  [{ type: 'number' }, '1,5', { problem: { key: 'number' } }],
  [{ type: ['integer', 'null'] }, '1.5', { problem: { key: 'integer' } }],
  [{ type: 'integer' }, '9007199254740993', { problem: { key: 'integer' } }],
  [{ type: 'integer', maximum: 3 }, '4', { problem: { key: 'maximum', limit: 3 } }],
  [{ enum: [10, 20] }, '1', { value: 20 }],
  [{ oneOf: [{ const: 'x', title: 'Ex' }] }, '0', { value: 'x' }],
  [{ type: 'array', items: { enum: ['x', 'y'] } }, ['1', '0'], { value: ['x', 'y'] }],
  [{ type: 'object' }, '{"b": 1}', { value: { b: 1 } }],
  [{ type: 'object' }, '{b', { problem: { key: 'json' } }],
])('%j given %j reads as %j', (schema, entry, reading) => {
  expect(readEntry(fieldFor(schema), entry)).toEqual(reading);
});

test.each([
  { type: 'string', default: 'x' },
  { type: 'number', default: 0 },
  { type: 'boolean', default: false },
  { enum: ['x', 'y'], default: 'y' },
  { type: 'array', items: { enum: ['x', 'y'] }, default: ['y'] },
  { type: 'object', default: { b: [1] } },
])('the default of %j is what an untouched form gives', (schema) => {
  const field = fieldFor(schema);
  expect(readEntry(field, defaultEntry(field))).toEqual({ value: schema.default });
});

test('an empty required field is a problem, but an unticked box is an answer', () => {
  expect(readEntry(fieldFor({ type: 'string' }, true), undefined)).toEqual({ problem: { key: 'required' } });
  const box = fieldFor({ type: 'boolean' }, true);
  expect(readEntry(box, defaultEntry(box))).toEqual({ value: false });
});

test.each([
  ['see @read', '@read'],
  ['请看@文档', '@文档'],
  ['/plan', '/plan'],
  ['mail me@example.com', undefined],
  ['/usr/bin', undefined],
  ['either /or', undefined],
  ['@done ', undefined],
])('typing %j looks up %j', (text, expected) => {
  const mention = mentionAt(text, text.length);
  expect(mention && mention.trigger + mention.query).toBe(expected);
});
