import * as z from 'zod';
import { method, noInput, noOutput } from './common.ts';

export const providerKind = z.enum([
  'anthropic',
  'openai',
  'google',
  'openrouter',
  'bedrock',
  'vertex',
  'openai-compatible',
]);
export type ProviderKind = z.infer<typeof providerKind>;

export const modelInfo = z.object({
  id: z.string().trim().min(1),
  name: z.string().optional(),
  /** In tokens. Where it is absent, what is known of the model applies. */
  contextWindow: z.int().min(1000).optional(),
  images: z.boolean().optional(),
  reasoning: z.boolean().optional(),
});
export type ModelInfo = z.infer<typeof modelInfo>;

export const modelRef = z.object({ providerId: z.string(), modelId: z.string() });
export type ModelRef = z.infer<typeof modelRef>;

export const providerSettings = z.object({
  kind: providerKind,
  name: z.string().trim().min(1),
  /** Required for `openai-compatible`; for the others it replaces the provider's own address. */
  baseUrl: z.string().trim().optional(),
  /** Bedrock's region or Vertex's location. */
  region: z.string().trim().optional(),
  /** Vertex's project. */
  project: z.string().trim().optional(),
  /** `claude` is for the `anthropic` kind, where `claudeCodeInstalled`. */
  backend: z.enum(['pi', 'claude']).default('pi'),
  /** Has the model summarise a tool result that is too long to send, which costs a request each time. */
  summarizeResults: z.boolean().optional(),
  /** The models that the picker offers. */
  models: z.array(modelInfo).default([]),
});
export type ProviderSettings = z.infer<typeof providerSettings>;

export const providerView = providerSettings.extend({ id: z.string(), hasKey: z.boolean() });
export type ProviderView = z.infer<typeof providerView>;

export const providerDraft = providerSettings.extend({
  /** Absent for a new provider. */
  id: z.string().optional(),
  /**
   * Write-only: absent keeps the stored key (unless the address changed), an empty string removes it.
   * Bedrock takes an API key or `ACCESS_KEY_ID:SECRET[:SESSION_TOKEN]`; Vertex an API key or a service account's JSON.
   */
  key: z.string().trim().optional(),
  /** Kept in this host's memory alone. */
  temporary: z.boolean().optional(),
});
export type ProviderDraft = z.input<typeof providerDraft>;

export const modelSetup = z.object({
  providers: z.array(providerView),
  /** What a new chat uses. Absent only while there is no model at all. */
  defaultModel: modelRef.optional(),
  claudeCodeInstalled: z.boolean(),
});
export type ModelSetup = z.infer<typeof modelSetup>;

export const localRuntime = z.object({ name: z.string(), baseUrl: z.string(), models: z.array(modelInfo) });
export type LocalRuntime = z.infer<typeof localRuntime>;

export const modelMethods = {
  'models.get': method(noInput, modelSetup),
  /** The key check: asks the provider for its models with the draft's key, and stores nothing. */
  'models.check': method(providerDraft, z.array(modelInfo)),
  'models.save': method(providerDraft, providerView),
  'models.remove': method(z.object({ id: z.string() }), noOutput),
  'models.setDefault': method(modelRef, noOutput),
  /** Looks for Ollama, LM Studio and llama.cpp on the host's loopback. Call it only on a click. */
  'models.findLocal': method(noInput, z.array(localRuntime)),
};

export const modelEvents = {
  'models.changed': modelSetup,
};
