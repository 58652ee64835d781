import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import { listen } from './loopback.ts';

/** A private authority, and a certificate from it for `names` and 127.0.0.1. */
export async function privateAuthority(folder: string, names: string[]) {
  const issue = (name: string, ...args: string[]) => {
    const key = [
      '-newkey',
      'ec',
      '-pkeyopt',
      'ec_paramgen_curve:prime256v1',
      '-nodes',
      '-keyout',
      `${name}.key`,
    ];
    const request = [
      'req',
      '-x509',
      ...key,
      '-days',
      '2',
      '-subj',
      `/CN=Test ${name}`,
      '-out',
      `${name}.pem`,
    ];
    return promisify(execFile)('openssl', [...request, ...args], { cwd: folder });
  };
  await issue('authority');
  const subjects = ['IP:127.0.0.1', ...names.map((name) => `DNS:${name}`)].join(',');
  await issue(
    'server',
    '-CA',
    'authority.pem',
    '-CAkey',
    'authority.key',
    '-addext',
    `subjectAltName=${subjects}`,
  );
  const [key, cert] = ['server.key', 'server.pem'].map((name) => readFileSync(path.join(folder, name)));
  return { file: path.join(folder, 'authority.pem'), httpsServer: () => createTlsServer({ key, cert }) };
}

/** A CONNECT proxy that wants a password and leads only to the loopback ports in `routes`, by host name. */
export async function startProxy(routes: Map<string, number>) {
  const tunnels: string[] = [];
  const server = createServer((_request, response) => response.writeHead(405).end());
  server.on('connect', ({ url = '', headers }, client) => {
    const port = routes.get(url.replace(/:\d+$/, ''));
    const admitted = headers['proxy-authorization'] === `Basic ${btoa('office:p@ss')}`;
    client.on('error', () => undefined);
    if (!admitted)
      return void client.end('HTTP/1.1 407 Refused\r\nProxy-Authenticate: Basic realm="office"\r\n\r\n');
    if (!port) return void client.end('HTTP/1.1 502 Refused\r\n\r\n');
    tunnels.push(url);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, connect(port, '127.0.0.1'), client, () => undefined);
  });
  const listening = await listen(server);
  return { ...listening, tunnels, url: `http://office:p%40ss@127.0.0.1:${listening.port}` };
}
