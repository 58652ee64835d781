import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SourcebayError } from '../../../src/contract/errors.ts';
import { isCurl, parseCurl } from '../../../src/servers/api/curl.ts';
import { shellWords } from '../../../src/servers/api/shell-words.ts';

const token = [{ name: 'token', value: 's3cr3t' }];

test.each([
  [
    'documentation',
    `$ curl -sSL \\\r\n  -H "Authorization: Bearer s3cr3t" \\ \n  -H 'X-Version: 2' https://api.shop.example/v2/orders?limit=1 | jq .`,
  ],
  [
    'a browser',
    `curl 'https://api.shop.example/v2/orders?limit=1' -H $'authorization: Bearer s3cr3t' -H 'X-Version: 2' -H 'sec-fetch-mode: cors' --compressed`,
  ],
  [
    'cmd',
    `curl ^"https://api.shop.example/v2/orders?limit=1^" ^\n -H ^"Authorization: Bearer s3cr3t^" -H ^"X-Version: 2^"`,
  ],
  [
    'a README, with another command after it',
    '```sh\n# List orders\ncurl https://api.shop.example/v2/orders?limit=1 -H "Authorization: Bearer s3cr3t" -H "X-Version: 2"\ncurl -X POST -H "X-Key: other" https://other.example\n```',
  ],
  [
    'a field that joined its lines',
    `curl https://api.shop.example/v2/orders?limit=1 \\ -H "Authorization: Bearer s3cr3t" \\ -H "X-Version: 2"`,
  ],
  [
    'a word processor',
    `curl -G -d limit=1 -m 5 --oauth2-bearer s3cr3t --header=“X-Version: 2” --url api.shop.example/v2/orders`,
  ],
])('a line from %s gives the same source', (_, line) => {
  expect(isCurl(line)).toBe(true);
  expect(parseCurl(line)).toEqual({
    unsent: [],
    draft: {
      name: 'shop',
      transport: 'api',
      url: 'https://api.shop.example/v2',
      headers: [{ key: 'X-Version', value: '2' }],
      authType: 'bearer',
      testPath: '/orders?limit=1',
    },
    credential: token,
  });
});

test.each([
  ['-u me:s3cr3t https://a.example', { authType: 'basic' }],
  ['https://me:s3cr3t@a.example', { authType: 'basic', url: 'https://a.example' }],
  [
    '"https://a.example/x?api_key=s3cr3t&q=1"',
    { authType: 'query', queryParam: 'api_key', testPath: '/x?q=1' },
  ],
  ['"https://a.example/x?sort_key=a&key=s3cr3t"', { queryParam: 'key', testPath: '/x?sort_key=a' }],
  ['-H "Authorization: Token s3cr3t" https://a.example', { authType: 'bearer', authScheme: 'Token' }],
  [
    '-H "DD-API-KEY: s3cr3t" -b sid=s3cr3t https://a.example',
    { authType: 'header', headerNames: ['DD-API-KEY', 'Cookie'] },
  ],
])('the secret in %s goes to the credential alone', (rest, expected) => {
  const { draft, credential } = parseCurl(`curl ${rest}`);
  expect(draft).toMatchObject(expected);
  expect(JSON.stringify(draft)).not.toContain('s3cr3t');
  expect(JSON.stringify(credential)).toContain('s3cr3t');
});

test.each(['$TOKEN', '<token>', 'YOUR_API_KEY', '{{key}}'])('%s is not taken for a secret', (placeholder) => {
  expect(
    parseCurl(`curl https://a.example -H 'Authorization: Bearer ${placeholder}'`).credential,
  ).toBeUndefined();
});

test('data with no type makes an API that takes forms', () => {
  const headersOf = (rest: string) => parseCurl(`curl https://a.example/v1/charges ${rest}`).draft.headers;
  expect(headersOf('-d amount=2')).toEqual([
    { key: 'Content-Type', value: 'application/x-www-form-urlencoded' },
  ]);
  expect([headersOf(`-d '{"a":"b=c"}'`), headersOf('-G -d amount=2')]).toEqual([[], []]);
});

test('a token in the path is not written into the test request', () => {
  expect(parseCurl(`curl https://a.example/bot1:${'s3cr3t'.repeat(7)}/getMe`).draft.testPath).toBeUndefined();
});

test('two keys in the query both go to the vault', () => {
  expect(parseCurl('curl "https://a.example/x?key=one&token=two"')).toMatchObject({
    draft: { authType: 'query', queryParam: 'key, token', testPath: '/x' },
    credential: [
      { name: 'key', value: 'one' },
      { name: 'token', value: 'two' },
    ],
  });
});

test('a write never becomes the test request', () => {
  expect(parseCurl('curl -XDELETE https://a.example/x').draft.testPath).toBeUndefined();
  expect(parseCurl('curl https://a.example/x --json {}').draft.testPath).toBeUndefined();
});

test('quoting round-trips, and any other text is understood or refused with a reason', async () => {
  await fc.assert(
    fc.property(fc.array(fc.string().filter((word) => !word.includes('^"'))), (words) => {
      const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
      expect(shellWords(['curl', ...quoted].join(' '))).toEqual(['curl', ...words]);
      try {
        parseCurl(`curl ${words.join(' ')}`);
      } catch (error) {
        expect(error).toBeInstanceOf(SourcebayError);
      }
    }),
    { seed: 2, numRuns: 500 },
  );
});

test.each([
  ['"https://a.example/x?api_key=one" -H "X-Api-Key: two"', ['?api_key']],
  ['-u me:two -G -d token=one https://a.example/x', ['?token']],
  ['--digest -u me:two -E client.pem https://a.example/x', ['--digest', '--cert']],
  ['"https://a.example/x?api_key=one&q=1"', []],
])('what %s signs in with, and the source cannot, is named', (line, unsent) => {
  expect(parseCurl(`curl ${line}`).unsent).toEqual(unsent);
});
