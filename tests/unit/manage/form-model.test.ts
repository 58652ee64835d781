import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isEdited, toDraft, toValues, type FormValues } from '../../../renderer/manage/form-model.ts';
import { fromLines, toLines } from '../../../renderer/manage/lines.ts';
import { KEPT, readTable, toJson, toTable } from '../../../renderer/manage/value-table.ts';
import type { Draft } from '../../../src/contract/drafts.ts';

const opened: Draft = {
  name: 'files',
  transport: 'stdio',
  command: 'npx',
  args: ['-y', '', ' padded ', 'two\nlines'],
  env: [{ key: 'TOKEN' }, { key: 'HOME', value: '${env:HOME}' }],
  includeTools: [],
  toolTimeoutMs: 1500,
};
const edit = (change: Partial<FormValues>) => toDraft({ ...toValues(opened), ...change }, opened);

describe('the form', () => {
  it('gives back what it opened, an empty tool list included', () => {
    expect(edit({})).toEqual({ draft: opened, problems: {} });
    expect(isEdited(toValues(opened), opened)).toBe(false);
  });

  it('keeps empty, padded and multi-line arguments when another line is edited', () => {
    const { draft } = edit({ args: `${toValues(opened).args}\r\n\n  --verbose \n` });
    expect(draft.args).toEqual([...(opened.args ?? []), '--verbose']);
  });

  it('turns any list into lines and back', async () => {
    const item = fc.string({ unit: fc.constantFrom('a', ' ', '"', '\\', '\n', '\r', 'n', '文') });
    await fc.assert(
      fc.property(fc.array(item), (items) => void expect(fromLines(toLines(items))).toEqual(items)),
      { seed: 7, numRuns: 2000 },
    );
  });

  it('neither checks nor saves the fields of a hidden transport', () => {
    const result = edit({
      transport: 'http',
      url: ' https://example.com/mcp ',
      env: { rows: [], json: '{' },
    });
    expect(result).toEqual({
      draft: {
        name: 'files',
        transport: 'http',
        url: 'https://example.com/mcp',
        includeTools: [],
        toolTimeoutMs: 1500,
      },
      problems: {},
    });
  });

  it('leaves out an emptied field and names a required or malformed one', () => {
    const { draft, problems } = edit({
      args: '',
      command: ' ',
      toolTimeoutMs: 'soon',
      startupTimeoutMs: '2.5',
    });
    expect(draft).not.toHaveProperty('args');
    expect(draft.startupTimeoutMs).toBe(2500);
    expect(problems).toEqual({ command: { code: 'required' }, toolTimeoutMs: { code: 'notPositive' } });
  });
});

describe('a table of values', () => {
  const { rows } = toTable(opened.env);
  const read = (json: string) => readTable({ rows, json }, 'env');

  it('keeps a hidden value through JSON mode', () => {
    expect(read(toJson(rows))).toEqual({ rows });
  });

  it('takes numbers as typed and any name as a name', () => {
    expect(read('{"VERSION": 1.10, "__proto__": "x"}')).toEqual({
      rows: [
        { key: 'VERSION', value: '1.10' },
        { key: '__proto__', value: 'x' },
      ],
    });
  });

  it.each([
    ['{\n"A": }', { code: 'badJson', line: 2, column: 6 }],
    ['["A"]', { code: 'notObject' }],
    ['{"A": {}}', { code: 'notText', key: 'A' }],
    ['{"A": "1", "A": "2"}', { code: 'duplicateKey', key: 'A' }],
    [`{"RENAMED": "${KEPT}"}`, { code: 'nothingKept', key: 'RENAMED' }],
  ])('names what is wrong with %j', (json, problem) => {
    expect(read(json)).toMatchObject({ problem });
  });

  it('takes header names that differ in case as one', () => {
    const twins = { rows: ['Accept', 'accept'].map((key) => ({ key, value: 'x' })) };
    expect(readTable(twins, 'headers')).toEqual({ problem: { code: 'duplicateKey', key: 'accept' } });
    expect(readTable(twins, 'env')).toEqual(twins);
  });
});
