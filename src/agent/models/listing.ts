import * as z from 'zod';
import type { LocalRuntime, ModelInfo } from '../../contract/models.ts';
import type { Fetch } from '../../net/replies.ts';
import { knownModels } from './catalog.ts';
import { send, type Connection } from './connection.ts';
import { modelError } from './failures.ts';
import { addressOf, isServiceAccount, regionOf } from './providers.ts';
import { vertexModelPath } from './routes.ts';

const CHECK_TIMEOUT_MS = 20_000;
const LOCAL_TIMEOUT_MS = 1500;
const NOT_FOR_CHAT = /embed|whisper|\btts\b|dall-e|moderation|transcribe|realtime|-audio|-image|sora|rerank/;

const LOCAL_RUNTIMES = [
  { name: 'Ollama', baseUrl: 'http://127.0.0.1:11434/v1' },
  { name: 'LM Studio', baseUrl: 'http://127.0.0.1:1234/v1' },
  { name: 'llama.cpp', baseUrl: 'http://127.0.0.1:8080/v1' },
];

const size = z.int().min(1000).optional().catch(undefined);
const label = z.string().optional().catch(undefined);
const listed = z
  .object({
    id: z.string(),
    name: label,
    display_name: label,
    context_length: size,
    max_model_len: size,
    max_input_tokens: size,
  })
  .transform((model) => ({
    id: model.id,
    name: model.display_name ?? model.name,
    contextWindow: model.context_length ?? model.max_model_len ?? model.max_input_tokens,
  }));
const googleListed = z.object({
  name: z.string(),
  displayName: label,
  inputTokenLimit: size,
  supportedGenerationMethods: z.array(z.string()).default([]),
});
const profile = z.object({ inferenceProfileId: z.string(), inferenceProfileName: label });

const anyList = z.union([
  z.array(listed),
  // Ollama with no model answers null.
  z.object({ data: z.array(listed).nullable() }).transform(({ data }) => data ?? []),
  z.object({ models: z.array(googleListed) }).transform(({ models }) =>
    models
      .filter((model) => model.supportedGenerationMethods.includes('generateContent'))
      .map((model) => ({
        id: model.name.replace(/^models\//, ''),
        name: model.displayName,
        contextWindow: model.inputTokenLimit,
      })),
  ),
  z
    .object({ inferenceProfileSummaries: z.array(profile) })
    .transform((list) =>
      list.inferenceProfileSummaries
        .filter(({ inferenceProfileId }) => /\b(anthropic|openai)\./.test(inferenceProfileId))
        .map((model) => ({ id: model.inferenceProfileId, name: model.inferenceProfileName })),
    ),
]);

async function askProvider(connection: Connection, signal: AbortSignal): Promise<ModelInfo[]> {
  const { provider, key } = connection;
  const list = async (url: URL, headers?: Record<string, string>): Promise<ModelInfo[]> => {
    const response = await send(connection, { url, headers, signal });
    const { data } = anyList.safeParse(await response.json().catch(() => undefined));
    if (!data)
      throw modelError('MODEL_MISSING', `${url.origin}${url.pathname} did not answer with a list of models`);
    return data;
  };
  const confirm = async (operation: string, body?: string): Promise<unknown> =>
    (await send(connection, { url: addressOf(provider, operation), body, signal })).text();
  switch (provider.kind) {
    case 'anthropic':
      return list(addressOf(provider, '/v1/models?limit=1000'), { 'anthropic-version': '2023-06-01' });
    case 'google':
      return list(addressOf(provider, '/models?pageSize=1000'));
    case 'openrouter':
      // Its list is public, and so says nothing about the key.
      await confirm('/key');
      return list(addressOf(provider, '/models'));
    case 'bedrock': {
      const baseUrl = provider.baseUrl || `https://bedrock.${regionOf(provider)}.amazonaws.com`;
      return list(addressOf({ ...provider, baseUrl }, '/inference-profiles?maxResults=1000'));
    }
    case 'vertex': {
      // Vertex has no list that an API key may read; counting tokens is free.
      const gemini = await knownModels('vertex');
      const probe = gemini.findLast(({ id }) => id.endsWith('-flash'))?.id ?? '';
      const contents = [{ role: 'user', parts: [{ text: 'Hello' }] }];
      await confirm(
        `${vertexModelPath(connection, 'google', probe)}:countTokens`,
        JSON.stringify({ contents }),
      );
      const claude = isServiceAccount(provider, key) ? await knownModels('anthropic') : [];
      return [...gemini, ...claude.filter(({ id }) => !/\d{8}$/.test(id))].map(({ id, name }) => ({
        id,
        name,
      }));
    }
    default:
      return list(addressOf(provider, '/models'));
  }
}

/** The provider's chat models. That it answers shows that the key works. */
export async function listModels(connection: Connection, timeoutMs = CHECK_TIMEOUT_MS): Promise<ModelInfo[]> {
  const signal = AbortSignal.timeout(timeoutMs);
  const found = await askProvider(connection, signal).catch((error: unknown) => {
    throw signal.aborted
      ? modelError('MODEL_UNREACHABLE', `${connection.provider.name} did not answer in time`)
      : error;
  });
  const known = new Map((await knownModels(connection.provider.kind)).map((model) => [model.id, model]));
  return found
    .filter(({ id }) => id && !NOT_FOR_CHAT.test(id))
    .map(({ id, name, contextWindow }) => {
      const model = known.get(id);
      return {
        id,
        name: name ?? model?.name,
        contextWindow: contextWindow ?? model?.contextWindow,
        images: model?.input.includes('image'),
        reasoning: model?.reasoning,
      };
    });
}

export async function findLocalRuntimes(fetch: Fetch, runtimes = LOCAL_RUNTIMES): Promise<LocalRuntime[]> {
  const answers = await Promise.allSettled(
    runtimes.map(async (runtime) => {
      const provider = { ...runtime, kind: 'openai-compatible' as const, backend: 'pi' as const, models: [] };
      return { ...runtime, models: await listModels({ provider, key: '', fetch }, LOCAL_TIMEOUT_MS) };
    }),
  );
  return answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
}
