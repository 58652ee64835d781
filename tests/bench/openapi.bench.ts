import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { openModel } from '../../src/agent/models/open-model.ts';
import type { ProxyTool } from '../../src/agent/toolbox.ts';
import { define } from '../../src/agent/tools/definitions.ts';
import { startHost } from '../support/host.ts';
import { MODEL_KEY, startModelEndpoint } from '../support/model-endpoint.ts';
import { Sandbox } from '../support/sandbox.ts';
import { interleave, ratio, timed, type Benchmark } from './harness.ts';
import { gitHubDescription as github } from './interfaces/github.ts';

const signal = new AbortController().signal;
const TOOLS_A_REQUEST = 128;

/** From the file on disk to the tools of a model request, in a host that has never seen it. No call is made. */
export async function loadTools(openapi?: string) {
  await using sandbox = new Sandbox({
    'sources/github/config.json': { type: 'api', api: { baseUrl: 'https://api.github.com', openapi } },
  });
  await using host = startHost(sandbox, { forCommand: true });
  await host.trust();
  globalThis.gc?.();
  const start = performance.now();
  const { tools } = await host.core.openToolbox(host.session).list(signal);
  return { ms: performance.now() - start, tools: tools.filter(({ source }) => source === 'github') };
}

/** In a fresh process, since the peak of one that has already parsed the file would hide it. */
async function peakGrowthMb() {
  const script = `const { loadTools } = await import(${JSON.stringify(import.meta.url)});
    await loadTools();
    const before = process.memoryUsage.rss();
    await loadTools(${JSON.stringify(github)});
    console.log(String((process.resourceUsage().maxRSS * 1024 - before) / 1e6));`;
  return Number((await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script])).stdout);
}

/** Sends every tool to the strict endpoint in each wire format, and counts those that are set aside or refused. */
async function refusedTools(tools: ProxyTool[]) {
  await using endpoint = await startModelEndpoint();
  await using sandbox = new Sandbox();
  let refused = 0;
  for (const wire of ['openai', 'responses', 'anthropic', 'gemini'] as const) {
    const { key, ...draft } = endpoint.provider(wire);
    const [info] = draft.models ?? [];
    const connection = { provider: { backend: 'pi' as const, ...draft, id: wire }, key: MODEL_KEY, fetch };
    const home = { dataFolder: sandbox.dataFolder, environment: () => sandbox.env };
    const model = await openModel({ providerId: wire, modelId: info.id }, info, connection, home);
    const definitions = tools
      .map((tool) => define(tool, model.dialect))
      .flatMap((each) => ('definition' in each ? each.definition : []));
    refused += tools.length;
    for (let at = 0; at < definitions.length; at += TOOLS_A_REQUEST) {
      const messages = [{ role: 'user' as const, content: [{ type: 'text' as const, text: 'Hello' }] }];
      const batch = definitions.slice(at, at + TOOLS_A_REQUEST);
      await model
        .reply({
          sessionId: wire,
          folder: sandbox.home,
          system: 'Test',
          tools: batch,
          messages,
          thinking: 'off',
          signal,
        })
        .catch(console.error);
    }
  }
  return refused - endpoint.requests.reduce((sum, request) => sum + request.tools.length, 0);
}

export default (async ({ scale, rounds }) => {
  // No published description is ten times as large.
  if (scale > 1) return [];
  const memory = await peakGrowthMb();
  const { tools } = await loadTools(github);
  const text = readFileSync(github, 'utf8');
  const times = await interleave(rounds, {
    Sourcebay: async () => (await loadTools(github)).ms,
    'JSON.parse': () => (globalThis.gc?.(), timed(() => JSON.parse(text))),
  });
  return [
    { what: 'File to tools, against JSON.parse', atMost: 3, ...ratio(times, 'Sourcebay', 'JSON.parse') },
    { what: 'Growth of peak memory', value: memory, unit: 'MB', atMost: 150 },
    {
      what: 'Refused by a strict model, in four formats',
      value: await refusedTools(tools),
      unit: 'tools',
      atMost: 0,
    },
  ];
}) satisfies Benchmark;
