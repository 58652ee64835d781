import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { THESAURUS } from '../../../src/agent/search/thesaurus.ts';
import { rankTools } from '../../../src/agent/tool-ranking.ts';

const tools = [
  ['calendar', 'createEvent', 'Adds an entry to a calendar.'],
  ['calendar', 'deleteEvent', 'Takes an entry off a calendar.'],
  ['mail', 'send_message', 'Delivers mail to its recipients.'],
  [
    'mail',
    'list-threads',
    'Conversations, newest first.',
    { label: { enum: ['starred', 'spam'] }, odd: null },
  ],
  [
    'mail',
    'set_autoreply',
    'Answers for you.',
    { rules: { items: { properties: { days: { description: 'Length of the vacation' } } } } },
  ],
  ['天气', '查询天气', '查询某个城市明天的天气预报。'],
].map(([source, tool, description, properties]) => ({
  name: `mcp__${source}__${tool}`,
  source,
  tool,
  description,
  inputSchema: { type: 'object', properties },
}));

test.each([
  ['mcp__mail__list-threads', 'list-threads'],
  ['creating events', 'createEvent'],
  ['remove the meeting', 'deleteEvent'],
  ['anything starred?', 'list-threads'],
  ['recipeints', 'send_message'],
  ['vacation', 'set_autoreply'],
  ['get rid of an appointment', 'deleteEvent'],
  ['throw that meeting away', 'deleteEvent'],
  ['discrad an apointment', 'deleteEvent'],
  ['sned', 'send_message'],
  ['发送邮件', 'send_message'],
  ['上海会下雨吗', '查询天气'],
  ['北京的天气怎么样', '查询天气'],
])('"%s" finds %s first', (request, tool) => {
  expect(rankTools(tools, request)[0].tool).toBe(tool);
});

test.each(['', 'the of', 'zzzzzzzz'])('"%s" finds nothing', (request) => {
  expect(rankTools(tools, request)).toEqual([]);
});

const toolOf = (source: string, tool: string, description: string) => ({
  name: `mcp__${source}__${tool}`,
  source,
  tool,
  description,
  inputSchema: { type: 'object' },
});
const found = (list: ReturnType<typeof toolOf>[], request: string) =>
  rankTools(list, request).map(({ tool }) => tool);

test('a line that a source repeats in every description matches nothing', () => {
  const shop = ['cart', 'order', 'refund', 'stock'].map((tool) =>
    toolOf('shop', tool, `The ${tool}.\nMay fail on quota.`),
  );
  expect(found([...shop, toolOf('cloud', 'usage', 'Remaining quota.')], 'quota')).toEqual(['usage']);
});

test('what the rest of a source is about decides between equal tools', () => {
  const list = [
    toolOf('one', 'wipe_x', 'Clears.'),
    toolOf('two', 'wipe_y', 'Clears.'),
    toolOf('two', 'bake', 'Bread.'),
  ];
  expect(found(list, 'wipe bread').filter((tool) => tool !== 'bake')[0]).toBe('wipe_y');
});

test('words side by side count for more than the same words apart', () => {
  const list = [toolOf('farm', 'one', 'Water hot tank.'), toolOf('farm', 'two', 'Hot water tank.')];
  expect(found(list, 'hot water')).toEqual(['two', 'one']);
});

test('a word finds the compound that holds it', () => {
  expect(found([toolOf('farm', 'greenhouse', ''), toolOf('farm', 'barn', '')], 'house')).toEqual([
    'greenhouse',
  ]);
});

test('a rare synonym does not beat the word itself, however it is shortened', () => {
  const list = ['projects/list', 'repos/list', 'repos/get', 'repos/delete', 'repos/update'];
  expect(
    found(
      list.map((name) => toolOf('forge', name, '')),
      'list repositories',
    )[0],
  ).toBe('repos/list');
});

test('a tool that deletes comes last among equals, unless that was asked for', () => {
  const list = ['delete_crop', 'get_crop'].map((name) => toolOf('farm', name, ''));
  expect(found(list, 'crop')).toEqual(['get_crop', 'delete_crop']);
  expect(found(list, 'purge a crop')).toEqual(['delete_crop', 'get_crop']);
});

test('"un" before a word asks for its removal', () => {
  const list = ['add_tag', 'remove_tag'].map((name) => toolOf('farm', name, ''));
  expect(found(list, 'untag')[0]).toBe('remove_tag');
});

test.each([
  ['notes/todo.md', 'file'],
  ['https://example.com/a.html', 'url'],
  ['/var/www', 'directory'],
  ['ann@example.com', 'email'],
  ['API_TOKEN', 'environment'],
])('%s stands for its kind, %s', (value, kind) => {
  const list = ['file', 'url', 'directory', 'email', 'environment'].map((name) => toolOf('kinds', name, ''));
  expect(found(list, value)[0]).toBe(kind);
});

test('every entry of the thesaurus means something, and is short enough to be found', () => {
  const useless = [...THESAURUS].filter(
    ([key, meanings]) => !key || key.split(' ').length > 4 || !meanings.length,
  );
  expect(useless).toEqual([]);
});

test('any request gives each tool at most once, and an exact name gives its tool first', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('__proto__', 'constructor', 'get rid of it'),
  );
  const lists = fc.array(fc.tuple(text, text, text), { minLength: 1 });
  await fc.assert(
    fc.property(lists, text, (parts, request) => {
      const list = parts.map((part, at) => ({ ...toolOf(...part), name: `mcp__tool_${at}` }));
      const ranked = rankTools(list, request);
      expect(new Set(ranked).size).toBe(ranked.length);
      expect(rankTools(list, list[0].name)[0]).toBe(list[0]);
    }),
    { seed: 1 },
  );
});

test('several things, with no verb, ask for their list', () => {
  const shop = ['update', 'list'].map((verb) => toolOf('shop', `${verb}_order`, `${verb} order`));
  expect(rankTools(shop, 'all orders')[0].tool).toBe('list_order');
  expect(rankTools(shop, 'update all orders')[0].tool).toBe('update_order');
});
