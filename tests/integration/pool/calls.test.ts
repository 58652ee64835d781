import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { MASK } from '../../../src/base/redaction.ts';
import type { CallOptions, ElicitationAnswer } from '../../../src/pool/types.ts';
import { toolNamed, type Script } from '../../fixtures/servers/script.ts';
import { httpServer, stdioServer } from '../../support/mcp-servers.ts';
import { startPool } from '../../support/pool.ts';
import { Sandbox } from '../../support/sandbox.ts';

const form = (message: string) => ({
  message,
  requestedSchema: {
    type: 'object',
    properties: { name: { type: 'string' }, size: { type: 'number', default: 3 } },
  },
});

describe.each(['stdio', 'http', 'sse'] as const)('over %s', (transport) => {
  async function connected(script: Script = {}) {
    const stack = new AsyncDisposableStack();
    const sandbox = stack.use(new Sandbox());
    const stdio = stdioServer(sandbox, script);
    const http = stack.use(await httpServer({ ...script, sse: transport === 'sse' }));
    const bay = stack.use(startPool(sandbox));
    const entry = transport === 'stdio' ? stdio.entry : { url: http.url, transports: [transport] };
    await bay.connect('a', entry);
    const other = bay.newSession();
    bay.pool.sync(other, [bay.want('a', entry)]);
    return {
      ...bay,
      sandbox,
      other,
      count: (method: string) => stdio.received(method).length + http.count(method),
      names: () => bay.view('a')?.tools?.map(({ name }) => name),
      [Symbol.asyncDispose]: () => stack.disposeAsync(),
    };
  }

  test('progress keeps a call alive; silence and a stop each send a cancellation, and neither is an outage', async () => {
    await using bay = await connected();
    const progress: unknown[] = [];
    const slow = bay.call('a', 'hold', {}, { onProgress: ({ message }) => progress.push(message) });
    const outcome = expect(slow).rejects.toMatchObject({ code: 'CALL_TIMEOUT' });
    await expect.poll(() => bay.count('tools/call')).toBe(1);
    for (const round of [1, 2, 3]) {
      bay.clock.advance(50_000);
      await bay.call('a', 'progress');
      await expect.poll(() => progress).toEqual(Array(round).fill('working'));
    }
    bay.clock.advance(60_000);
    await outcome;
    await expect.poll(() => bay.count('notifications/cancelled')).toBe(1);

    const stop = new AbortController();
    const stopped = bay.call('a', 'hold', {}, { signal: stop.signal });
    await expect.poll(() => bay.count('tools/call')).toBe(5);
    stop.abort();
    await expect(stopped).rejects.toMatchObject({ code: 'CANCELLED' });
    await expect.poll(() => bay.count('notifications/cancelled')).toBe(2);
    expect(await bay.call('a', 'echo')).toBe('echo');
    expect(bay.count('initialize')).toBe(1);
  });

  test('a question reaches only the session that asked, and waiting on the user stops the timeout', async () => {
    await using bay = await connected();
    bay.redactor.add('planted-secret');
    const asked: string[] = [];
    const answer = Promise.withResolvers<ElicitationAnswer>();
    const as = (who: string): CallOptions => ({
      onElicit: ({ message }) => (asked.push(`${who}: ${message}`), answer.promise),
    });
    const held = bay.call('a', 'hold', {}, { ...as('other'), of: bay.other });
    await expect.poll(() => bay.count('tools/call')).toBe(1);
    const asking = bay.call('a', 'ask', form('Name for planted-secret?'), as('asker'));
    await expect.poll(() => bay.count('tools/call')).toBe(2);
    await bay.call('a', 'release', {}, { of: bay.other });
    await held;
    await expect.poll(() => asked).toEqual([`asker: Name for ${MASK}?`]);

    bay.clock.advance(30 * 60_000);
    answer.resolve({ action: 'accept', content: { name: 'Ada' } });
    expect(JSON.parse(await asking)).toEqual({ action: 'accept', content: { name: 'Ada', size: 3 } });
  });

  test('a question outlasts the session’s other calls, and stops the clock of the one that asked', async () => {
    await using bay = await connected();
    const answer = Promise.withResolvers<{ action: 'accept' }>();
    const asked: AbortSignal[] = [];
    const onElicit = (_question: unknown, withdrawn: AbortSignal) => (asked.push(withdrawn), answer.promise);
    const held = bay.call('a', 'hold', {}, { onElicit });
    await expect.poll(() => bay.count('tools/call')).toBe(1);
    const asking = bay.call('a', 'ask', form('Name?'), { onElicit });
    await expect.poll(() => asked).toHaveLength(1);
    await bay.call('a', 'release');
    await held;

    bay.clock.advance(30 * 60_000);
    expect(asked[0].aborted).toBe(false);
    answer.resolve({ action: 'accept' });
    expect(JSON.parse(await asking).action).toBe('accept');
  });

  test('two sessions that are asked at once never get each other’s question', async () => {
    await using bay = await connected();
    const replies = [bay.session, bay.other].map((of) =>
      bay.call('a', 'ask', form(of.sessionId), {
        of,
        onElicit: async ({ message }) => ({
          action: 'accept',
          content: { name: String(message === of.sessionId) },
        }),
      }),
    );
    const answers = (await Promise.all(replies)).map((reply) => JSON.parse(reply).content?.name);
    expect(answers).toContain('true');
    expect(answers).not.toContain('false');
  });

  test('roots, a link to open, a malformed result and a protocol error all come through', async () => {
    await using bay = await connected();
    expect(JSON.parse(await bay.call('a', 'roots')).roots).toEqual([
      { uri: pathToFileURL(bay.sandbox.workspace).href, name: 'workspace' },
    ]);
    const asked: unknown[] = [];
    const onElicit = async (question: unknown) => (asked.push(question), { action: 'accept' as const });
    const link = { mode: 'url', message: 'Pay', url: 'https://example.com/pay', elicitationId: '1' };
    expect(await bay.call('a', 'ask', link, { onElicit })).toBe('{"action":"accept"}');
    await bay.call(
      'a',
      'refuse',
      { code: -32042, message: 'Open it first', data: { elicitations: [link] } },
      { onElicit },
    );
    expect(asked).toEqual(Array(2).fill({ kind: 'url', message: 'Pay', url: link.url }));

    const odd = { content: [{ type: 'text', text: { not: 'text' } }, { type: 'hologram' }] };
    expect(await bay.pool.callTool(bay.session, 'a', 'raw', odd)).toEqual(odd);
    expect(
      await bay.pool.callTool(bay.session, 'a', 'refuse', { code: -32602, message: 'No such city' }),
    ).toEqual({
      isError: true,
      content: [{ type: 'text', text: 'No such city' }],
    });
    expect(bay.view('a')?.state).toBe('connected');
  });

  test('every page is listed, a looping cursor ends, a bad tool hides no other, and changes are followed', async () => {
    const bad = [{ description: 'no name' }, { name: 'scalar', inputSchema: { type: 'string' } }, null];
    const pages = [
      [toolNamed('relist'), ...bad],
      [{ name: 'bare', description: null }],
      [toolNamed('last'), toolNamed('bare')],
    ];
    await using bay = await connected({ pages, loop: true });
    expect(bay.names()).toEqual(['relist', 'bare', 'last']);
    expect(bay.view('a')?.tools?.[1]).toEqual({
      name: 'bare',
      description: '',
      inputSchema: { type: 'object' },
    });
    expect(
      bay
        .log('a')
        .map(({ text }) => text)
        .join(),
    ).toContain('scalar');

    await bay.call('a', 'relist', { tools: [toolNamed('last', 'redefined'), toolNamed('added')] });
    expect((await bay.settled('a'))?.tools?.[1].description).toBe('redefined');
    expect(bay.names()).toEqual(['relist', 'last', 'added']);
    await expect(bay.call('a', 'bare')).rejects.toMatchObject({ code: 'TOOL_UNKNOWN' });
  });
});
