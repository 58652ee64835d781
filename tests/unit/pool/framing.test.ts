import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { messageReader } from '../../../src/servers/stdio/framing.ts';

function read(bytes: Buffer, cuts: number[], limit = 1_000_000) {
  const seen = { messages: [] as unknown[], noise: [] as string[], dropped: [] as unknown[] };
  const reader = messageReader(limit, {
    message: (message) => seen.messages.push(message),
    noise: (text) => seen.noise.push(text),
    dropped: (id) => seen.dropped.push(id),
  });
  const points = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  points.slice(1).forEach((end, index) => reader.push(bytes.subarray(points[index], end)));
  reader.flush();
  return seen;
}

const cuts = fc.array(fc.nat(), { maxLength: 60 });
const noise = fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes));

test('every message arrives whole and in order, whatever the noise and wherever the chunks end', async () => {
  const frame = fc.record({
    before: noise,
    text: fc.string({ unit: 'binary' }),
    end: fc.constantFrom('\n', '\r\n', '\n\n'),
  });
  await fc.assert(
    fc.property(fc.array(frame), cuts, (frames, cuts) => {
      const messages = frames.map(({ text }, id) => ({ jsonrpc: '2.0', id, result: { text } }));
      const bytes = frames.flatMap(({ before, end }, id) => [
        before,
        Buffer.from(JSON.stringify(messages[id]) + end),
      ]);
      expect(read(Buffer.concat(bytes), cuts).messages).toEqual(messages);
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('JSON that is no message is noise', async () => {
  await fc.assert(
    fc.property(fc.json(), cuts, (json, cuts) => {
      expect(read(Buffer.from(`${json}\n`), cuts)).toEqual({ messages: [], noise: [json], dropped: [] });
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('a reply past the limit fails its own request, wherever it puts the id', async () => {
  const result = { id: 99, text: 'x'.repeat(50_000) };
  const shapes = [
    { jsonrpc: '2.0', id: 7, result },
    { id: 7, jsonrpc: '2.0', result },
    { result, jsonrpc: '2.0', id: 7 },
    { result, id: 7, jsonrpc: '2.0' },
  ];
  const next = { jsonrpc: '2.0', id: 8, result: {} };
  await fc.assert(
    fc.property(fc.constantFrom(...shapes), cuts, fc.integer({ min: 1, max: 80 }), (shape, cuts, last) => {
      const first = JSON.stringify(shape);
      const nearTheEnd = [1, 2, 3].map((step) => first.length - Math.ceil(last / step));
      const bytes = Buffer.from(`${first}\n${JSON.stringify(next)}\n`);
      expect(read(bytes, [...cuts, ...nearTheEnd], 20_000)).toEqual({
        messages: [next],
        noise: [],
        dropped: [7],
      });
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('long messages arrive whole up to the limit, one after another', async () => {
  const lengths = fc.array(fc.integer({ min: 20_000, max: 130_000 }), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(lengths, cuts, (lengths, cuts) => {
      const messages = lengths.map((length, id) => ({
        jsonrpc: '2.0',
        id,
        result: `${id}é海🌊`.repeat(length),
      }));
      const lines = messages.map((message) => JSON.stringify(message));
      const fits = (id: number) => Buffer.byteLength(lines[id]) <= 1_000_000;
      expect(read(Buffer.from(lines.join('\n')), cuts)).toEqual({
        messages: messages.filter(({ id }) => fits(id)),
        noise: [],
        dropped: messages.map(({ id }) => id).filter((id) => !fits(id)),
      });
    }),
    { seed: 3, numRuns: 30 },
  );
});

test('a request past the limit is known by its id, which may be text', () => {
  const request = {
    jsonrpc: '2.0',
    method: 'tools/call',
    id: 'call-1',
    params: { text: 'x'.repeat(50_000) },
  };
  expect(read(Buffer.from(JSON.stringify(request)), [], 20_000).dropped).toEqual(['call-1']);
});
