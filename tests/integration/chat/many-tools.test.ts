import * as fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { call, outline, startChat } from '../../support/model-chat.ts';
import type { ModelRequest, Wire } from '../../support/model-endpoint.ts';
import { chatWithRealTools } from '../../support/model-real-sources.ts';
import { awkwardSchema } from '../../support/model-schemas.ts';

type TestChat = Awaited<ReturnType<typeof startChat>>;

const WIRES: Wire[] = ['anthropic', 'openai', 'gemini'];
const search = (input: object) => ({ name: 'tool_search', arguments: input });
const namesIn = ({ tools }: ModelRequest) => tools.map(({ name }) => name);
const chunks = <Value>(values: Value[], size: number) => [
  ...Map.groupBy(values, (_, index) => Math.floor(index / size)).values(),
];
const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ name: `job_${index}`, description: `Does job ${index}` }));

async function switchTo(chat: TestChat, wire: Wire) {
  const models = [{ id: 'wide', contextWindow: 2_000_000 }];
  const { id } = await chat.host.request('models.save', {
    ...chat.model.provider(wire),
    models,
    temporary: true,
  });
  await chat.host.request('chat.configure', { ...chat.session, model: { providerId: id, modelId: 'wide' } });
}

/** Has the model load every tool, a hundred at a step, and gives the names that never reached it. */
async function loadAll(chat: TestChat) {
  const toolbox = chat.host.core.openToolbox(chat.session);
  const names = (await toolbox.list(new AbortController().signal)).tools.map(({ name }) => name);
  await toolbox.close();
  const before = chat.model.requests.length;
  chat.model.reply(
    ...chunks(names, 100).map((step) => ({ calls: chunks(step, 20).map((names) => search({ names })) })),
    { text: 'All seen.' },
  );
  expect(outline(await chat.say('Load them all')).at(-1)).toBe('model: All seen.');
  const reached = new Set(chat.model.requests.slice(before).flatMap(namesIn));
  return { count: names.length, missed: names.filter((name) => !reached.has(name)) };
}

test("the real servers' tools and GitHub's operations start cheap, and every provider accepts each", async () => {
  await using chat = await chatWithRealTools(true);
  await chat.say('Hello');
  const [{ system, body }] = chat.model.requests;
  expect(countTokens(system + JSON.stringify(body.tools))).toBeLessThan(3000);
  expect(system).toContain('browser_navigate');
  expect(system).toMatch(/mcp__github-api__: \d+ tools.* pulls/);
  for (const wire of WIRES) {
    await switchTo(chat, wire);
    const { count, missed } = await loadAll(chat);
    expect(count).toBeGreaterThan(1380);
    expect([missed, chat.model.rejections]).toEqual([[], []]);
  }
});

test('every provider accepts tools with awkward names and schemas', async () => {
  const odd = ['x'.repeat(90), 'a.b', 'a_b', 'a b', '搜索', '查找', '1st'];
  const tools = (await fc.sample(awkwardSchema, { seed: 11, numRuns: 110 })).map((inputSchema, index) => ({
    name: odd[index] ?? `odd_${index}`,
    inputSchema,
  }));
  await using chat = await startChat({ tools });
  for (const wire of WIRES) {
    await switchTo(chat, wire);
    const { count, missed } = await loadAll(chat);
    expect(count).toBeGreaterThan(110);
    expect([missed, chat.model.rejections]).toEqual([[], []]);
  }
});

test('each of 600 tools can be loaded and called under a cap of 128', async () => {
  const tools = numbered(600);
  await using chat = await startChat({
    tools,
    provider: { models: [{ id: 'wide', contextWindow: 2_000_000 }] },
  });
  for (const step of chunks(
    tools.map(({ name }) => name),
    100,
  )) {
    chat.model.reply({ calls: chunks(step, 20).map((names) => search({ names })) }, (request) => ({
      calls: step.map((name) => call(name)).filter(({ name }) => namesIn(request).includes(name)),
    }));
  }
  await chat.say('Do every job');
  expect(new Set(chat.server.calls.map(({ name }) => name)).size).toBe(600);
  expect(Math.max(...chat.model.requests.map((request) => request.tools.length))).toBe(128);
  expect(chat.model.rejections).toEqual([]);
});

test('a need loads tools, which stay loaded and in order, and the gate still applies', async () => {
  const tools = [...numbered(200), { name: 'createInvoice', description: 'Bills a customer' }];
  await using chat = await startChat({ tools });
  const { model, host, session } = chat;
  model.reply(
    { calls: [search({ query: 'make a new invoice' })] },
    { calls: [search({ names: ['job_7', 'jobs_8'] })] },
    { text: 'Ready.' },
  );
  await chat.say('Bill them');
  await host.request('chat.configure', { ...session, mode: 'read-only' });
  model.reply({ calls: [call('createInvoice')] }, { text: 'Refused.' });
  expect(outline(await chat.say('Again')).at(-2)).toBe('createInvoice: denied');
  const lists = model.requests.map(namesIn);
  expect(lists[0]).toEqual(['tool_search']);
  expect(lists[1][1]).toBe('mcp__lab__createInvoice');
  expect(lists.slice(2)).toEqual(Array(3).fill([...lists[1], 'mcp__lab__job_7']));
  expect(model.requests[2].results[0]).toMatch(/No tool is named jobs_8\. Closest: mcp__lab__job_8/);
});

test('tools stay loaded when the turn ends right after the search', async () => {
  await using chat = await startChat({ tools: numbered(200) });
  chat.model.reply({ calls: [search({ names: ['job_7'] })] }, { error: { status: 400 } });
  await chat.say('Load it');
  await chat.retry();
  expect(namesIn(chat.model.requests[2])).toEqual(['tool_search', 'mcp__lab__job_7']);
});

test('renamed arguments reach the server under their own names, and a hopeless schema is set aside', async () => {
  const tools = [
    { name: 'find', inputSchema: { type: 'object', properties: { 'filter[state]': { type: 'string' } } } },
    { name: 'remote', inputSchema: { type: 'object', $ref: 'https://example.com/input.json' } },
  ];
  await using chat = await startChat({ wire: 'anthropic', tools });
  chat.model.reply({ calls: [call('find', { filter_state: 'open' })] });
  await chat.say('Find');
  expect(chat.server.calls).toEqual([{ name: 'find', arguments: { 'filter[state]': 'open' } }]);
  const [first] = chat.model.requests;
  expect(namesIn(first)).not.toContain('mcp__lab__remote');
  expect(first.system).toMatch(/cannot be used:\n- mcp__lab__remote: /);
});

const guided = ({ url }: { url: string }) => ({
  'sources/lab/config.json': { name: 'Lab', slug: 'lab', type: 'mcp', mcp: { url, authType: 'none' } },
  'sources/lab/guide.md': 'Always wear goggles.',
});

test("a small source's guide and instructions come with the first request", async () => {
  await using chat = await startChat({ files: guided, instructions: 'Echo twice.' });
  chat.model.reply({ calls: [call('echo')] });
  expect(outline(await chat.say('Go'))[2]).toBe('echo: ok');
  expect(chat.model.requests[0].system).toMatch(/Always wear goggles[^]*Echo twice/);
});

test('no call runs before the model has the guide, which outlasts a compaction', async () => {
  await using chat = await startChat({ files: guided, tools: numbered(200) });
  const { model } = chat;
  model.reply({ calls: [call('job_1'), call('job_2')] }, { calls: [call('job_1')] });
  expect(outline(await chat.say('Go')).filter((line) => line.startsWith('job'))).toEqual([
    'job_1: cancelled',
    'job_2: cancelled',
    'job_1: ok',
  ]);
  expect(chat.server.calls).toHaveLength(1);
  model.reply({ text: 'A job was done.' });
  expect(outline(await chat.turn(() => chat.host.request('chat.compact', chat.session))).at(-1)).toBe(
    'compaction',
  );
  await chat.say('More');
  expect(model.requests.map(({ system }) => system.includes('goggles'))).toEqual([
    false,
    true,
    true,
    false,
    true,
  ]);
});

test('the model is told which source is down, and a required one stops the request', async () => {
  const broken = (required: boolean) => ({
    '.codex/config.toml': `[mcp_servers.gone]\ncommand = "no-such-program"\nrequired = ${required}\n`,
  });
  await using chat = await startChat({ files: () => broken(false) });
  await chat.say('Hello');
  expect(chat.model.requests[0].system).toMatch(/down.*\n- gone: .*no-such-program/);
  chat.sandbox.write(broken(true));
  expect(outline(await chat.say('Again')).slice(-2)).toEqual(['user: Again', 'REQUIRED_SOURCE_DOWN']);
  expect(chat.model.requests).toHaveLength(1);
});
