import * as z from 'zod';
import { SourcebayError } from '../contract/errors.ts';
import type { ToolResult } from '../contract/tool-result.ts';

export function textResult(text: string, isError = false): ToolResult {
  return { isError, content: [{ type: 'text', text }], files: [] };
}

/** The JSON Schema of a tool that Sourcebay implements, without the parts that only cost tokens. */
export function inputSchemaOf(input: z.ZodObject): { type: 'object' } & Record<string, unknown> {
  const { $schema, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      delete jsonSchema.minLength;
      delete jsonSchema.propertyNames;
    },
  });
  return { ...schema, type: 'object' };
}

/** Models often send null for an argument that they mean to leave out. */
export function parseArguments<Input extends z.ZodObject>(
  input: Input,
  given: Record<string, unknown>,
): z.output<Input> {
  const parsed = input.safeParse(
    Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)),
  );
  if (parsed.success) return parsed.data;
  throw new SourcebayError('INVALID_INPUT', `Wrong arguments.\n${z.prettifyError(parsed.error)}`);
}

interface OwnCall {
  arguments: Record<string, unknown>;
  signal: AbortSignal;
}

export interface OwnTool<Result = ToolResult> {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  run(call: OwnCall): Promise<Result>;
}

/** Defines a tool once; the returned function binds it to what it works on. */
export function ownTool<Context, Input extends z.ZodObject, Result = ToolResult>(tool: {
  name: string;
  description: string;
  input: Input;
  run(input: z.output<Input>, context: Context, signal: AbortSignal): Promise<Result>;
}): (context: Context) => OwnTool<Result> {
  let inputSchema: Record<string, unknown> | undefined;
  return (context) => ({
    name: tool.name,
    description: tool.description,
    inputSchema: (inputSchema ??= inputSchemaOf(tool.input)),
    run: async (call) => tool.run(parseArguments(tool.input, call.arguments), context, call.signal),
  });
}
