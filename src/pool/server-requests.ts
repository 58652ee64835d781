import path from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { SourcebayError } from '../contract/errors.ts';
import type { Call } from './call.ts';
import { plainObject, type ElicitationAnswer } from './types.ts';

const elicitation = z.union([
  z.object({ mode: z.literal('url'), message: z.string(), url: z.string() }),
  z.object({ message: z.string(), requestedSchema: plainObject }),
]);
const formFields = z.record(z.string(), z.looseObject({ default: z.unknown().optional() })).catch({});
const inputRequests = z.record(z.string(), z.object({ method: z.string(), params: z.unknown().optional() }));

export function rootsOf(workspace: string): { roots: { uri: string; name: string }[] } {
  return { roots: [{ uri: pathToFileURL(workspace).href, name: path.basename(workspace) }] };
}

/** Puts a server's question to the user. A field that they leave out takes the form's default. */
export async function elicit(
  call: Call,
  params: unknown,
  withdrawn?: AbortSignal,
  siblings?: Call[],
): Promise<ElicitationAnswer> {
  const asked = elicitation.parse(params);
  const { message } = asked;
  if ('url' in asked)
    return { action: (await call.ask({ kind: 'url', message, url: asked.url }, withdrawn, siblings)).action };
  const { action, content } = await call.ask(
    { kind: 'form', message, schema: asked.requestedSchema },
    withdrawn,
    siblings,
  );
  if (action !== 'accept') return { action };
  const defaults = Object.entries(formFields.parse(asked.requestedSchema.properties)).flatMap(
    ([name, field]) => (field.default === undefined ? [] : [[name, field.default]]),
  );
  return { action, content: { ...Object.fromEntries(defaults), ...content } };
}

/** Answers what a 2026-07-28 server needs before it can finish a request. */
export async function answerInputRequests(
  call: Call,
  requests: unknown,
  workspace: string,
): Promise<Record<string, unknown> | undefined> {
  const answers: [string, unknown][] = [];
  for (const [key, { method, params }] of Object.entries(inputRequests.parse(requests ?? {}))) {
    if (method === 'roots/list') answers.push([key, rootsOf(workspace)]);
    else if (method === 'elicitation/create') answers.push([key, await elicit(call, params)]);
    else
      throw new SourcebayError(
        'PROTOCOL_ERROR',
        `The server needs ${method}, which Sourcebay does not offer.`,
      );
  }
  return answers.length > 0 ? Object.fromEntries(answers) : undefined;
}
