import path from 'node:path';
import { expect, test } from 'vitest';
import { sessionFolder } from '../../../src/base/data-folder.ts';
import { call, outline, replay, startChat } from '../../support/model-chat.ts';
import { SteppedClock } from '../../support/stepped-clock.ts';
import { witness } from '../../support/witness.ts';

test('only a call that has a question open is shown as waiting', async () => {
  await using chat = await startChat();
  const { host, model, session } = chat;
  model.reply({ calls: [call('echo'), call('picture')] });
  await chat.say('Unasked');
  expect(JSON.stringify(host.events)).not.toContain('"waiting"');

  await host.request('chat.configure', { ...session, mode: 'ask' });
  model.reply({ calls: [call('hang'), call('echo')] });
  await host.request('chat.send', { ...session, text: 'Asked' });
  const lastTwo = async () => (await chat.shown()).slice(-2);
  await expect.poll(lastTwo).toEqual(['hang: waiting', 'echo: waiting']);
  const [first] = await host.request('pending.list', {});
  await host.request('pending.answer', { id: first.id, decision: 'allow' });
  await expect.poll(lastTwo).toEqual(['hang: running', 'echo: waiting']);
});

test('a call’s duration leaves out the time that the user took to answer', async () => {
  const clock = new SteppedClock();
  await using chat = await startChat({ host: { clock } });
  const { host, model, session } = chat;
  const draft = { name: 'source_draft', arguments: { name: 'notes', transport: 'local', path: '.' } };
  model.reply({ calls: [draft, call('hang')] });
  await host.request('chat.send', { ...session, text: 'Set it up' });
  await expect
    .poll(async () => (await chat.shown()).slice(-2))
    .toEqual(['source_draft: waiting', 'hang: running']);
  await expect.poll(() => chat.server.calls).toHaveLength(1);
  clock.advance(4000);
  const [{ id }] = await host.request('pending.list', {});
  await host.request('pending.answer', { id, decision: 'allow' });
  await expect.poll(chat.shown).toContain('source_draft: ok');
  await host.request('chat.stop', session);
  expect((await chat.open()).items.slice(-2)).toMatchObject([{ durationMs: 0 }, { durationMs: 4000 }]);
});

test('a call whose result cannot be saved is not left running', async () => {
  await using chat = await startChat();
  const { host, session, sandbox } = chat;
  sandbox.write({ [path.join(sessionFolder(sandbox.dataFolder, session), 'blobs')]: 'In the way' });
  const before = await chat.open();
  chat.model.reply({ calls: [call('picture')] });
  const items = await chat.say('Go');
  expect(outline(items).slice(2)).toEqual(['picture: unknown', 'FILE_NOT_WRITABLE']);
  expect(replay(before, host.events, session)).toEqual(items);
});

test('a server on standby starts as soon as the model names its tool', async () => {
  const clock = new SteppedClock();
  await using chat = await startChat({ host: { clock, forCommand: false } });
  const { host, model, sandbox } = chat;
  const lab = witness(sandbox, 'lab');
  sandbox.write({ '.mcp.json': { mcpServers: { lab: lab.entry } } });
  await chat.say('Hello');
  const state = async () => (await host.row('lab'))?.state;
  await expect.poll(state).toBe('connected');
  clock.advance(10 * 60_000);
  await expect.poll(state).toBe('standby');

  const replyEnds = Promise.withResolvers();
  model.reply({ calls: [call('peek')], hold: replyEnds.promise });
  const turn = chat.say('Look');
  await expect.poll(state).toBe('connected');
  expect(await chat.shown()).toContain('peek: writing');
  expect(lab.calls()).toEqual([]);
  replyEnds.resolve(undefined);
  expect(outline(await turn)).toContain('peek: ok');
  expect(lab.starts()).toBe(2);
});
