import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkApi } from '../../../src/servers/api/check.ts';
import { openApiSource } from '../../support/api-source.ts';
import { shopDescription, startRestApi } from '../../support/rest-api.ts';

const oneOperation = (path: string, operation: object, method = 'post') => ({
  description: { openapi: '3.1.0', paths: { [path]: { [method]: { operationId: 'op', ...operation } } } },
});

describe('credentials', () => {
  test.each([
    [{ authType: 'bearer' }, { token: 'one' }, { headers: { authorization: 'Bearer one' } }],
    [{ authType: 'bearer', authScheme: '' }, { token: 'one' }, { headers: { authorization: 'one' } }],
    [{ authType: 'header' }, { 'x-api-key': 'one' }, { headers: { 'x-api-key': 'one' } }],
    [{ authType: 'header', headerNames: ['A', 'B'] }, { A: '1', B: '2' }, { headers: { a: '1', b: '2' } }],
    [{ authType: 'query' }, { api_key: 'o&e' }, { url: '/v1/me?api_key=o%26e' }],
    [
      { authType: 'query', queryParam: 'key, token' },
      { key: '1', token: '2' },
      { url: '/v1/me?key=1&token=2' },
    ],
    [{ authType: 'basic' }, { username: 'a', password: 'b' }, { headers: { authorization: 'Basic YTpi' } }],
  ])('%j is sent as declared', async (auth, secret, expected) => {
    await using api = await startRestApi();
    await using source = await openApiSource({ baseUrl: `${api.origin}/v1/`, ...auth });
    await expect(source.call('api_shop', { path: 'me' })).rejects.toMatchObject({
      data: { failure: { code: 'AUTH_REQUIRED' } },
    });
    await source.setSecret(secret);
    expect(await source.call('api_shop', { path: 'me' })).toBe('{"ok":true}');
    expect(api.requests).toMatchObject([{ url: '/v1/me', ...expected }]);
  });

  test('a write whose redirect meets a 401 is not reported as one that did not run', async () => {
    await using api = await startRestApi(({ method }, response) =>
      response.writeHead(method === 'POST' ? 303 : 401, { location: '/orders/1' }).end(),
    );
    await using source = await openApiSource({ baseUrl: api.origin, authType: 'bearer' });
    await source.setSecret({ token: 'one' });
    expect(await source.call('api_shop', { path: '/orders', method: 'POST' })).toContain('took the POST');
  });

  test('no path, parameter or redirect leaves the base URL or touches the credential', async () => {
    await using elsewhere = await startRestApi();
    let location: string | undefined;
    await using api = await startRestApi((_, response) => {
      if (location !== undefined) response.writeHead(307, { location }).end();
      location = undefined;
    });
    const parameters = [
      { name: 'one', in: 'path' },
      { name: 'filter', in: 'query', schema: { type: 'object' } },
      { name: 'raw', in: 'query', allowReserved: true },
      ...['X-Key', 'Authorization', 'Host', 'X-Note'].map((name) => ({ name, in: 'header' })),
    ];
    await using source = await openApiSource(
      { baseUrl: `${api.origin}/v1?tenant=ours`, authType: 'header', headerName: 'x-key' },
      oneOperation('/items/{one}/{+many}', { parameters }, 'get'),
    );
    await source.setSecret({ 'x-key': 'the-secret' });
    expect(Object.keys((await source.tools())[1].inputSchema.properties ?? {})).toEqual([
      'one',
      'filter',
      'raw',
      'X-Note',
      'many',
    ]);

    const pieces = [
      '/',
      '//',
      '..',
      '.',
      '../',
      '%2e',
      '%2E%2e',
      '%2f',
      '%252e',
      '\\',
      '%5c',
      ';',
      '?',
      '#',
      '&',
      '@',
      '\t',
      ' ',
      'a',
      'v1',
      '-admin',
    ];
    const starts = [
      '',
      '/v1/',
      api.origin,
      `${api.origin}/v1`,
      elsewhere.origin,
      elsewhere.origin.slice(5),
      `${api.origin}@${elsewhere.origin.slice(7)}/`,
    ];
    const text = fc
      .tuple(
        fc.constantFrom(...starts),
        fc.array(fc.constantFrom(...pieces, 'tenant=theirs', '_method=DELETE'), { maxLength: 6 }),
      )
      .map(([start, rest]) => start + rest.join(''));
    // Whatever goes wrong, only the two servers of this test can be reached.
    const harmless = text.filter((value) =>
      [api.origin, elsewhere.origin, undefined].includes(URL.parse(value, api.origin)?.origin),
    );
    await fc.assert(
      fc.asyncProperty(harmless, harmless, harmless, async (first, second, redirect) => {
        for (const [tool, input] of [
          ['api_shop', { path: first, params: { [second]: first, tenant: 'theirs' } }],
          ['op', { one: first, many: second, raw: first, filter: { tenant: 'theirs' }, 'X-Note': second }],
          ['op', { one: 'a', many: 'b' }],
        ] as const) {
          location = redirect;
          await source.call(tool, input);
        }
      }),
      { seed: 3, numRuns: 250 },
    );
    expect(elsewhere.requests).toEqual([]);
    expect(api.requests.length).toBeGreaterThan(400);
    for (const { url, headers } of api.requests) {
      const { pathname, searchParams } = new URL(url, api.origin);
      expect(pathname).toMatch(/^\/v1(\/|$)/);
      expect(
        decodeURIComponent(decodeURIComponent(pathname))
          .split(/[/\\;]/)
          .slice(0, 3),
      ).not.toContain('..');
      expect([headers['x-key'], searchParams.getAll('tenant'), searchParams.has('_method')]).toEqual([
        'the-secret',
        ['ours'],
        false,
      ]);
    }
  });
});

describe('encoding', () => {
  const list = ['a b', 'c,d'];
  const table = { R: 1, G: 'é' };

  test('each parameter style', async () => {
    const cases: [object, unknown, string][] = [
      [{ in: 'query' }, list, '/x?p=a%20b&p=c%2Cd'],
      [{ in: 'query' }, table, '/x?R=1&G=%C3%A9'],
      [{ in: 'query' }, false, '/x?p=false'],
      [{ in: 'query', explode: false }, list, '/x?p=a%20b,c%2Cd'],
      [{ in: 'query', explode: false }, table, '/x?p=R,1,G,%C3%A9'],
      [{ in: 'query', style: 'pipeDelimited' }, [1, 2], '/x?p=1%7C2'],
      [{ in: 'query', style: 'spaceDelimited' }, [1, 2], '/x?p=1%202'],
      [{ in: 'query', style: 'deepObject' }, { a: { b: 1 } }, '/x?p%5Ba%5D%5Bb%5D=1'],
      [{ in: 'query', content: { 'application/json': {} } }, { a: 1 }, '/x?p=%7B%22a%22%3A1%7D'],
      [{ in: 'query', allowReserved: true }, 'a/b&c', '/x?p=a/b%26c'],
      [{ in: 'path' }, 'a/b?c', '/x/a%2Fb%3Fc'],
      [{ in: 'path', explode: true }, table, '/x/R=1,G=%C3%A9'],
      [{ in: 'path', style: 'label', explode: true }, [1, 2], '/x/.1.2'],
      [{ in: 'path', style: 'matrix' }, [1, 2], '/x/;p=1,2'],
      [{ in: 'path', style: 'matrix', explode: true }, [1, 2], '/x/;p=1;p=2'],
      [{ in: 'header' }, [1, 2], '1,2'],
      [{ in: 'cookie' }, 'a;b', 'p=a%3Bb'],
    ];
    const paths = cases.map(([declared], n) => [
      `/x${'in' in declared && declared.in === 'path' ? '/{p}' : ''}#${n}`,
      { get: { operationId: `op${n}`, parameters: [{ name: 'p', ...declared }] } },
    ]);
    await using api = await startRestApi();
    await using source = await openApiSource(
      { baseUrl: api.origin },
      { description: { openapi: '3.0.0', paths: Object.fromEntries(paths) } },
    );
    for (const [n, [, p]] of cases.entries()) await source.call(`op${n}`, { p });
    expect(api.requests.map(({ url, headers }) => headers.p ?? headers.cookie ?? url)).toEqual(
      cases.map(([, , sent]) => sent),
    );
  });

  test('an upload arrives byte for byte beside its other fields', async () => {
    const properties = {
      file: { type: 'string', format: 'binary' },
      tags: { type: 'array' },
      meta: { type: 'object' },
    };
    await using api = await startRestApi();
    await using source = await openApiSource(
      { baseUrl: api.origin },
      oneOperation('/upload', {
        requestBody: { content: { 'multipart/form-data': { schema: { properties } } } },
      }),
    );
    await source.call('op', {
      body: { file: { filename: '图"\r\n.bin', base64: 'AP8NCg==' }, tags: list, meta: table },
    });
    const { body, headers } = api.last();
    const form = await new Response(new Uint8Array(body), {
      headers: { 'content-type': String(headers['content-type']) },
    }).formData();
    const file = form.get('file') as File;
    expect([file.name, [...(await file.bytes())]]).toEqual(['图"\r\n.bin', [0, 255, 13, 10]]);
    expect([form.getAll('tags'), form.get('meta')]).toEqual([list, JSON.stringify(table)]);
  });

  test('the general tool sends params as the query or the body, by method', async () => {
    await using api = await startRestApi();
    await using source = await openApiSource({ baseUrl: api.origin, defaultHeaders: { 'X-Version': '2' } });
    await source.call('api_shop', { path: '/a?x=1', method: 'get', params: { y: list } });
    await source.call('api_shop', { path: '/a', method: 'POST', params: table });
    await source.call('api_shop', {
      path: '/a',
      method: 'PUT',
      params: table,
      contentType: 'application/x-www-form-urlencoded',
    });
    await source.call('api_shop', {
      path: '/a',
      method: 'POST',
      params: { y: 1 },
      body: '[12345678901234567891]',
    });
    expect(api.requests.map(({ method, url, body }) => `${method} ${url} ${body}`)).toEqual([
      'GET /a?x=1&y=a%20b&y=c%2Cd ',
      'POST /a {"R":1,"G":"é"}',
      'PUT /a R=1&G=%C3%A9',
      'POST /a?y=1 [12345678901234567891]',
    ]);
    expect(api.last().headers).toMatchObject({ 'x-version': '2', 'content-type': 'application/json' });
  });

  test('only chosen operations are offered, and wrong input sends nothing', async () => {
    await using api = await startRestApi();
    await using source = await openApiSource(
      {
        baseUrl: api.origin,
        operations: ['listOrders', 'cancelOrder', 'searchProducts'],
        readOperations: ['searchProducts'],
      },
      { description: shopDescription(api.origin) },
    );
    expect(
      (await source.tools()).map(({ name, annotations }) => `${name} ${annotations?.readOnlyHint}`),
    ).toEqual(['api_shop false', 'listOrders true', 'cancelOrder false', 'searchProducts true']);
    expect(await source.call('cancelOrder', { order: 1 })).toBe(
      'ERROR Missing: id. Not an input of this tool: order. It takes: id.',
    );
    for (const id of ['', '.', '..']) expect(await source.call('cancelOrder', { id })).toMatch(/^ERROR/);
    expect(api.requests).toEqual([]);
  });
});

describe('replies', () => {
  test('keep the next page, an error body, another charset and binary content', async () => {
    await using api = await startRestApi(({ url }, response) => {
      if (url === '/list')
        response.setHeader('link', '</list?page=2>; rel="next"').setHeader('set-cookie', 'a=b');
      if (url === '/bad') response.statusCode = 422;
      if (url === '/moved') response.writeHead(301, { location: '/new' }).end();
      if (url === '/old')
        response.writeHead(200, { 'content-type': 'text/plain; charset=iso-8859-1' }).end('café', 'latin1');
      if (url === '/file') response.writeHead(200, { 'content-type': 'text/plain' }).end('\0\x01');
      return url;
    });
    await using source = await openApiSource({ baseUrl: api.origin });
    const get = (path: string) => source.call('api_shop', { path });
    expect(await get('/list')).toBe('HTTP 200 OK\nlink: </list?page=2>; rel="next"\n"/list"');
    expect(await get(`${api.origin}/list?page=2`)).toBe('"/list?page=2"');
    expect(await get('/bad')).toBe('ERROR HTTP 422 Unprocessable Entity for GET /bad\n"/bad"');
    expect(await get('/moved')).toBe('"/new"');
    expect(await get('/old')).toBe('café');
    expect(await get('/file')).toContain('"blob":"AAE="');
  });

  test('a 429 is waited out on a read, within the timeout, and never on a write', async () => {
    await using api = await startRestApi(({ url }, response) => {
      if (api.requests.length !== 2) response.writeHead(429, { 'retry-after': url.slice(1) }).end();
      return 'fine';
    });
    await using source = await openApiSource({ baseUrl: api.origin });
    expect(await source.call('api_shop', { path: '0' })).toBe('"fine"');
    expect(await source.call('api_shop', { path: '0', method: 'POST' })).toMatch(/^ERROR HTTP 429/);
    expect(await source.call('api_shop', { path: '3600' })).toMatch(/^ERROR HTTP 429.*retry-after: 3600/s);
    expect(api.requests.map(({ method }) => method)).toEqual(['GET', 'GET', 'POST', 'GET']);
  });

  test('one that never ends is cut, by size or by time, and what came is kept', async () => {
    const chunk = Buffer.alloc(2 ** 20, 'x');
    await using api = await startRestApi(({ url }, response) => {
      response.writeHead(200, { 'content-type': 'text/plain' }).write('first');
      if (url === '/flood')
        new Readable({
          read() {
            this.push(chunk);
          },
        }).pipe(response);
    });
    await using patient = await openApiSource({ baseUrl: api.origin });
    expect((await patient.call('api_shop', { path: '/flood' })).slice(0, 50)).toBe(
      'HTTP 200 OK\n[The reply was cut at 64 MiB.]\nfirstxx',
    );
    await using hasty = await openApiSource({ baseUrl: api.origin }, { toolTimeoutMs: 300 });
    expect(await hasty.call('api_shop', { path: '/trickle' })).toContain('had not ended');
  });

  test('the check forgives a bare base URL, but no refusal and no wrong test path', async () => {
    let status = 404;
    await using api = await startRestApi((_, response) => response.writeHead(status).end('why'));
    await using source = await openApiSource({ baseUrl: api.origin });
    const check = (more = {}) =>
      checkApi({ ...source.endpoint, ...more }, source.fetch, new AbortController().signal);
    await check();
    await expect(check({ testEndpoint: { method: 'GET', path: '/me' } })).rejects.toThrow(
      'GET /me answered HTTP 404. why',
    );
    status = 401;
    await expect(check()).rejects.toMatchObject({ code: 'AUTH_REQUIRED' });
  });
});

test('operations that were not picked are out of reach of every tool, and further pages are not', async () => {
  await using api = await startRestApi((_, response) => {
    response.setHeader('link', '</v1/pages/7?after=2>; rel="next", </v1/admin>; rel="help"');
    return 'sent';
  });
  const op = (operationId: string) => ({ operationId });
  const paths = {
    '/orders': { get: op('list'), post: op('create') },
    '/orders/{id}': { get: op('show'), delete: op('cancel') },
    '/orders/all': { get: op('export'), delete: op('cancelAll') },
    '/orders/{id}/card': { get: op('card'), delete: op('forgetCard') },
  };
  await using source = await openApiSource(
    { baseUrl: `${api.origin}/v1`, operations: ['list', 'show', 'cancel'] },
    { description: { openapi: '3.1.0', paths } },
  );
  const general = (path: string, method = 'GET') => source.call('api_shop', { path, method });
  const unpicked = [
    '/orders/all',
    '/orders/%41ll/',
    '/orders//all;x',
    '/orders/1/card',
    '/pages/7',
    '/admin',
  ];
  const refusals = await Promise.all([
    general('/orders', 'POST'),
    ...unpicked.map((path) => general(path)),
    ...['all', '1/card'].map((id) => source.call('cancel', { id })),
  ]);
  for (const refusal of refusals) expect(refusal).toMatch(/^ERROR .*not among the operations/);
  expect(await general('/orders/1?_method=PUT', 'DELETE')).toMatch(/^ERROR .*tool of its own/);
  expect(api.requests).toEqual([]);

  await source.call('cancel', { id: 'a/b' });
  for (const path of ['/orders?page=2', '/orders/1', `${api.origin}/v1/pages/7?after=2`, '/admin'])
    await general(path);
  expect(api.requests.map(({ url }) => url)).toEqual([
    '/v1/orders/a%2Fb',
    '/v1/orders?page=2',
    '/v1/orders/1',
    '/v1/pages/7?after=2',
  ]);
});

test('a file in base64 arrives whole, or is refused', async () => {
  await using api = await startRestApi();
  await using source = await openApiSource(
    { baseUrl: api.origin },
    oneOperation('/file', { requestBody: { content: { 'image/png': {} } } }),
  );
  await source.call('op', { body: { base64: 'data:image/png;base64,AAEC\nAw==' } });
  expect(await source.call('op', { body: { base64: 'Dear all, hello.' } })).toMatch(/^ERROR .*not base64/);
  expect(api.requests.map(({ body }) => [...body])).toEqual([[0, 1, 2, 3]]);
});
