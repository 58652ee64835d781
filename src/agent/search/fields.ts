import type { ProxyTool } from '../toolbox.ts';
import { type Action, ACTIONS } from './actions.ts';
import { LONGEST_TEXT, termsOf } from './terms.ts';

export type Field = 'name' | 'source' | 'summary' | 'description' | 'inputs' | 'choices';

export interface Entry {
  tool: ProxyTool;
  fields: Record<Field, string[]>;
  /** The terms of the name that tell it from the other tools of its source. */
  ownName: string[];
  action?: Action;
}

const LONGEST_INPUT_TEXT = 240;
const DEEPEST_INPUT = 4;
/** Fewer tools than this can share a line or a word by chance. */
const FEWEST_REPEATS = 4;

type InputTexts = { inputs: string[]; choices: string[] };

/** Names, descriptions and choices of the inputs, nested ones included. */
function inputTexts(schema: unknown, texts: InputTexts = { inputs: [], choices: [] }, depth = 0): InputTexts {
  if (typeof schema !== 'object' || !schema || depth > DEEPEST_INPUT) return texts;
  const { description, enum: choices, properties, items, anyOf, oneOf } = schema as Record<string, unknown>;
  if (typeof description === 'string') texts.inputs.push(description.slice(0, LONGEST_INPUT_TEXT));
  if (Array.isArray(choices))
    texts.choices.push(choices.filter((choice) => typeof choice === 'string').join(' '));
  for (const [name, input] of Object.entries(properties ?? {})) {
    texts.inputs.push(name);
    inputTexts(input, texts, depth + 1);
  }
  const inner = items ?? anyOf ?? oneOf;
  if (inner) for (const part of [inner].flat()) inputTexts(part, texts, depth + 1);
  return texts;
}

/** Each list without the items that the given share of the lists repeat. */
function withoutShared(lists: string[][], share: number): string[][] {
  const repeats = Map.groupBy(lists.flat(), (item) => item);
  const most = Math.max(FEWEST_REPEATS, lists.length * share);
  return lists.map((list) => list.filter((item) => item && (repeats.get(item)?.length ?? 0) < most));
}

/** The terms of each part of each tool of one source, without the lines that most of its tools repeat. */
export function entriesOf(tools: ProxyTool[]): Entry[] {
  const names = tools.map(({ tool }) => termsOf(tool));
  const ownNames = withoutShared(names, 0.9);
  const lines = withoutShared(
    tools.map(({ description }) => description.slice(0, LONGEST_TEXT).split(/\n| \| |(?<=[.。])\s/)),
    0.5,
  );
  return tools.map((tool, at) => {
    const [summary = '', ...rest] = lines[at] ?? [];
    const { inputs, choices } = inputTexts(tool.inputSchema);
    const fields = {
      name: names[at] ?? [],
      source: termsOf(tool.source),
      summary: termsOf(summary),
      description: termsOf(rest.join(' ')),
      inputs: termsOf(inputs.join(' ')),
      choices: termsOf(choices.join(' ')),
    };
    const action = [...fields.summary.slice(0, 1), ...fields.name]
      .map((term) => ACTIONS.get(term))
      .find(Boolean);
    return { tool, fields, ownName: [...new Set(ownNames[at])], action };
  });
}
