// Calls every operation of published descriptions, with every input filled, against Prism's request validator.
import assert from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createNetwork } from '../../src/net/network.ts';
import { createApiServer } from '../../src/servers/api/server.ts';
import { parseFolderSource } from '../../src/sources/folder-source.ts';
import type { ApiEndpoint } from '../../src/sources/model.ts';
import { extraPackages } from '../support/extra-packages.ts';
import { connectInProcess } from '../support/in-process-client.ts';
import { Sandbox } from '../support/sandbox.ts';

const DESCRIPTIONS = [
  '2.0/json/petstore.json',
  '2.0/json/petstore-expanded.json',
  '3.0/json/petstore.json',
  '3.0/json/parameters-style.json',
  '3.0/json/file-uploads.json',
  '3.0/json/form-data.json',
  '3.0/json/uspto.json',
  '3.1/json/petstore.json',
  '3.1/json/parameters-style.json',
  '3.1/json/train-travel.json',
];

/** Prism exits on a list in a path, and on a delimited object whether or not one is sent. */
const CRASHES_PRISM = /^paths_|Delimited/;

/** Requests that Prism refuses however they are built, by description and operation. */
const BEYOND_PRISM = [
  // Prism reads each multipart field as one string, so a list or an object in one never fits. Where a field has a
  // style it also demands URL escapes, which multipart does not have.
  /parameters-style.json form_?data/i,
  /file-uploads.json put_anything_multipart_formdata/,
];

const FORMATS: Record<string, string> = {
  'date-time': '2030-01-02T03:04:05Z',
  date: '2030-01-02',
  uuid: '4f4e4e1e-2d2d-4d2d-8d2d-1e1e1e1e1e1e',
  'iso-country-code': 'de',
};

// eslint-disable-next-line @typescript-eslint/no-explicit-any
function sample(schema: any): unknown {
  if (schema.properties?.base64) return { filename: 'a.txt', text: 'content' };
  if (schema.enum) return schema.enum[0];
  if (schema.anyOf) return sample(schema.anyOf[0]);
  const type = [schema.type].flat()[0];
  if (type === 'array') return [sample(schema.items), sample(schema.items)];
  if (type === 'integer' || type === 'number') return schema.minimum ?? 2;
  if (type === 'boolean') return true;
  if (type !== 'object') return FORMATS[schema.format] ?? 'a b&c'.slice(0, schema.maxLength);
  return Object.fromEntries(
    Object.entries(schema.properties ?? {}).map(([name, each]) => [name, sample(each)]),
  );
}

const packages = await extraPackages('@stoplight/prism-cli@5.16.0', '@readme/oas-examples@8.2.2');
await using sandbox = new Sandbox();
const network = createNetwork({ env: sandbox.env });

async function startPrism(description: string) {
  const program = path.join(packages, '@stoplight/prism-cli/dist/index.js');
  const flags = ['--host', '127.0.0.1', '--port', '0', '--multiprocess=false'];
  const child = spawn(process.execPath, [program, 'mock', description, ...flags], { env: sandbox.env });
  let log = '';
  child.stdout.on('data', (chunk) => (log += chunk));
  const waitFor = async (pattern: RegExp) => {
    while (!pattern.test(log)) await once(child.stdout, 'data', { signal: AbortSignal.timeout(60_000) });
    const seen = log;
    log = '';
    return seen;
  };
  const [, url] = /listening on (\S+)/.exec(await waitFor(/listening on \S+\n/)) ?? [];
  return {
    url,
    /** Prism's complaints about the request that was just sent; empty where it passed. */
    async verdict() {
      const seen = await waitFor(
        /passed the validation|did not pass[^]*(Violation: request|terminated).*\n|terminated.*\n/,
      );
      return seen.includes('passed the validation')
        ? ''
        : (seen.match(/(Violation: request|terminated).*/g)?.join('; ') ?? seen);
    },
    [Symbol.dispose]: () => void child.kill(),
  };
}

for (const name of DESCRIPTIONS) {
  const openapi = path.join(packages, '@readme/oas-examples', name);
  // With no `consumes`, Prism takes no body at all. Only its copy is told that JSON is meant.
  const published = JSON.parse(sandbox.read(openapi));
  sandbox.write({
    'prism.json': { ...(published.swagger && { consumes: ['application/json'] }), ...published },
  });
  using prism = await startPrism(path.join(sandbox.workspace, 'prism.json'));
  const defaultHeaders = { Authorization: 'Bearer test', api_key: 'test' };
  const source = parseFolderSource(
    { type: 'api', api: { baseUrl: prism.url, openapi, defaultHeaders } },
    'test',
  );
  const endpoint = source.endpoint as ApiEndpoint;
  await using client = await connectInProcess(
    createApiServer({ source, endpoint, fetch: network.fetch, network }),
  );
  const all = (await client.tools()).slice(1);
  const tools = all.filter(({ name }) => !CRASHES_PRISM.test(name));
  const verdictOn = async (tool: string, input: unknown) => {
    await client.call(tool, input as Record<string, unknown>);
    return prism.verdict();
  };
  let accepted = 0;
  for (const tool of tools) {
    const complaint = await verdictOn(tool.name, sample(tool.inputSchema));
    if (!complaint) accepted++;
    else if (!BEYOND_PRISM.some((known) => known.test(`${name} ${tool.name}`))) {
      console.log(`  ${tool.name}: ${complaint}`);
      process.exitCode = 1;
    }
  }
  if (name.endsWith('/petstore.json')) {
    assert(
      await verdictOn('findPetsByStatus', { status: ['no such status'] }),
      'Prism must refuse a wrong value',
    );
  }
  const rest = `${tools.length - accepted} refused, ${all.length - tools.length} not sent`;
  console.log(`${name}: ${accepted} requests accepted, ${rest}`);
}
await network.dispose();
