import { connect, isIP } from 'node:net';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createNetwork } from '../../../src/net/network.ts';
import { isPublicAddress } from '../../../src/net/public-address.ts';
import { redirect, serve, type Handler } from '../../support/auth/loopback.ts';

const PUBLIC = '93.184.216.34';
const APPROVED = 'https://mcp.example/mcp';

/** No address is ever dialled: the connector notes what it was given, and leads to one loopback server. */
async function world(
  names: Record<string, string[]> = {},
  handle: Handler = (_seen, response) => response.end(),
) {
  const server = await serve(handle);
  const dialled: string[] = [];
  const network = createNetwork({
    env: {},
    resolve: async (name) => (names[name] ?? [PUBLIC]).map((address) => ({ address, family: isIP(address) })),
    connect(_target, addresses, done) {
      dialled.push(...addresses.map(({ address }) => address));
      const socket = connect(server.port, '127.0.0.1', () => done(null, socket));
    },
  });
  return {
    network,
    dialled,
    requests: server.requests,
    supplied: network.fetchFrom(APPROVED),
    async [Symbol.asyncDispose]() {
      await network.dispose();
      await server[Symbol.asyncDispose]();
    },
  };
}

const bouncing: Handler = ({ url }, response) => {
  const onward = url.searchParams.get('to');
  return onward ? redirect(response, onward, Number(url.searchParams.get('status') ?? 307)) : response.end();
};
const via = (from: string, to: string, status = 307) =>
  `${from}?status=${status}&to=${encodeURIComponent(to)}`;
const refused = { code: 'ADDRESS_REFUSED' };

const NOT_PUBLIC = [
  ...['0.0.0.0', '10.0.0.1', '100.64.0.1', '127.0.0.1', '169.254.169.254', '172.16.0.1', '172.31.255.255'],
  ...['192.0.0.192', '192.168.1.1', '198.18.0.1', '224.0.0.1', '240.0.0.1', '255.255.255.255'],
  ...['::', '::1', 'fc00::1', 'fd00:ec2::254', 'fe80::1', 'fec0::1', 'ff02::1', '2001:db8::1'],
  ...[
    '::ffff:10.0.0.1',
    '::ffff:7f00:1',
    '::10.0.0.1',
    '::ffff:0:a00:1',
    '64:ff9b::a9fe:a9fe',
    '64:ff9b:1::1',
  ],
  ...['2002:a00:1::1', '2001:0:a00:1::1'],
];

describe('a URL that a server supplied', () => {
  it.each(NOT_PUBLIC)('is refused at %s, as a literal and behind a name', async (address) => {
    await using net = await world({ 'inner.example': [address], 'mixed.example': [PUBLIC, address] });
    for (const host of [isIP(address) === 6 ? `[${address}]` : address, 'inner.example', 'mixed.example']) {
      await expect(net.supplied(`https://${host}/`)).rejects.toMatchObject(refused);
    }
    expect(net.dialled).toEqual([]);
  });

  it.each([
    ...[
      'https://2130706433/',
      'https://0x7f.1/',
      'https://017700000001/',
      'https://127.1/',
      'https://１０。0。0。1/',
    ],
    ...['https://mcp.example@10.0.0.1/', 'http://auth.example/', 'http://mcp.example/', 'ftp://mcp.example/'],
    ...['file:///etc/hosts', 'unix:///tmp/other.sock', 'data:,text'],
  ])('is refused when written as %s', async (url) => {
    await using net = await world();
    await expect(net.supplied(url)).rejects.toMatchObject(refused);
    expect(net.dialled).toEqual([]);
  });

  it.each([PUBLIC, '172.32.0.1', '2606:4700::1111', `::ffff:${PUBLIC}`, '64:ff9b::5db8:d822'])(
    'is fetched at %s',
    async (address) => {
      await using net = await world({ 'auth.example': [address] });
      expect((await net.supplied('https://auth.example/')).status).toBe(200);
      expect(net.dialled).toEqual([address]);
    },
  );

  it('may be private on the approved host, or where the user approved it', async () => {
    await using net = await world({ 'mcp.example': ['10.0.0.1'], 'sso.example': ['10.0.0.2'] });
    await net.supplied('https://mcp.example:8443/token');
    await expect(net.supplied('https://sso.example/')).rejects.toMatchObject({
      details: { origin: 'https://sso.example' },
    });
    await net.network.fetchFrom(APPROVED, 'https://sso.example')('https://sso.example/');
    expect(net.dialled).toEqual(['10.0.0.1', '10.0.0.2']);
  });

  it('does not ride on a connection that was opened for an approved URL', async () => {
    await using net = await world({ 'inner.example': ['10.0.0.1'] });
    await (await net.network.fetch('https://inner.example/')).text();
    await expect(net.supplied('https://inner.example/')).rejects.toMatchObject(refused);
  });

  it('is checked again when its name gives another answer', async () => {
    const names = { 'turncoat.example': [PUBLIC] };
    await using net = await world(names, (_seen, response) =>
      response.setHeader('connection', 'close').end(),
    );
    await (await net.supplied('https://turncoat.example/')).text();
    names['turncoat.example'] = ['127.0.0.1'];
    await expect(net.supplied('https://turncoat.example/')).rejects.toMatchObject(refused);
    expect(net.dialled).toEqual([PUBLIC]);
  });

  it('is judged alike in every IPv6 form of an IPv4 address', async () => {
    const sameVerdict = fc.property(fc.ipV4(), fc.constantFrom('::ffff:', '64:ff9b::'), (address, prefix) => {
      const { hostname } = new URL(`https://[${prefix}${address}]`);
      expect(isPublicAddress(hostname.slice(1, -1))).toBe(isPublicAddress(address));
    });
    await fc.assert(sameVerdict, { seed: 1, numRuns: 500 });
  });
});

describe('a redirect', () => {
  it.each(['https://10.0.0.1/', 'https://[::1]/', 'https://inner.example/', 'http://other.example/'])(
    'to %s is refused, at the first hop or a later one',
    async (target) => {
      await using net = await world({ 'inner.example': ['192.168.0.9'] }, bouncing);
      await expect(net.network.fetch(via(APPROVED, target))).rejects.toMatchObject(refused);
      await expect(
        net.supplied(via('https://a.example/', via('https://b.example/', target))),
      ).rejects.toMatchObject(refused);
      expect(new Set(net.dialled)).toEqual(new Set([PUBLIC]));
    },
  );

  it('keeps credentials on its own origin, and loses them for good on leaving it', async () => {
    await using net = await world({}, bouncing);
    const headers = { authorization: 'Bearer a', 'x-tenant-pass': 'b', cookie: 'c', accept: 'text/plain' };
    const away = via('https://mcp.example:8443/', APPROVED);
    await net.network.fetch(via(APPROVED, `${via(APPROVED, `${away}&key=d`)}&key=d`), {
      headers,
      secretParams: ['key'],
    });
    const carried = net.requests.map(
      (seen) => Object.entries(headers).filter(([name, value]) => seen.headers[name] === value).length,
    );
    expect(carried).toEqual([4, 4, 1, 1]);
    expect(net.requests.map(({ url }) => url.searchParams.get('key'))).toEqual([null, 'd', null, null]);
  });

  it.each([
    [307, 'POST', 'note'],
    [308, 'POST', 'note'],
    [302, 'GET', ''],
    [303, 'GET', ''],
  ])('%i turns a POST into a %s', async (status, method, body) => {
    await using net = await world({}, bouncing);
    await net.network.fetch(new Request(via(APPROVED, '/next', status), { method: 'POST', body: 'note' }));
    expect(net.requests.at(-1)).toMatchObject({ method, body });
  });

  it('that loops is given up', async () => {
    await using net = await world({}, (_seen, response) => redirect(response, '/again'));
    await expect(net.network.fetch(APPROVED)).rejects.toThrow('mcp.example redirected too many times');
  });
});
