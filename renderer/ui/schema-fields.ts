type Schema = Record<string, unknown>;

interface Choice {
  value: unknown;
  label: string;
}

export interface SchemaField {
  name: string;
  label: string;
  description?: string;
  required: boolean;
  kind: 'text' | 'number' | 'integer' | 'boolean' | 'choice' | 'choices' | 'json';
  choices: Choice[];
  schema: Schema;
}

/** What a control holds: text, a tick, or for choices their positions. Undefined until it has a value. */
export type Entry = string | boolean | string[] | undefined;

interface Problem {
  key:
    | 'required'
    | 'number'
    | 'integer'
    | 'json'
    | 'email'
    | 'uri'
    | 'minimum'
    | 'maximum'
    | `${'min' | 'max'}${'Length' | 'Items'}`;
  limit?: number;
}

const asSchema = (value: unknown): Schema => (typeof value === 'object' && value ? (value as Schema) : {});
const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const asText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

function choicesOf(schema: Schema): Choice[] {
  const titled = asList(schema.oneOf ?? schema.anyOf).map(asSchema);
  if (titled.length > 0 && titled.every((option) => 'const' in option)) {
    return titled.map((option) => ({ value: option.const, label: String(option.title ?? option.const) }));
  }
  return asList(schema.enum).map((value, index) => ({
    value,
    label: String(asList(schema.enumNames)[index] ?? value),
  }));
}

function kindOf(schema: Schema): SchemaField['kind'] {
  if (choicesOf(schema).length > 0) return 'choice';
  const [type, ...others] = [schema.type].flat().filter((name) => name !== 'null');
  if (others.length > 0) return 'json';
  if (type === 'array' && choicesOf(asSchema(schema.items)).length > 0) return 'choices';
  if (type === 'string') return 'text';
  return type === 'number' || type === 'integer' || type === 'boolean' ? type : 'json';
}

/** One field for each top-level property. What has no control of its own is typed as JSON. */
export function fieldsOf(root: Schema): SchemaField[] {
  return Object.entries(asSchema(root.properties)).map(([name, property]) => {
    const schema = asSchema(property);
    const kind = kindOf(schema);
    return {
      name,
      label: asText(schema.title) ?? name,
      description: asText(schema.description),
      required: asList(root.required).includes(name),
      kind,
      choices: choicesOf(kind === 'choices' ? asSchema(schema.items) : schema),
      schema,
    };
  });
}

export function defaultEntry({ kind, choices, schema, required }: SchemaField): Entry {
  const preset = schema.default ?? undefined;
  const positionsOf = (values: unknown[]): string[] =>
    choices.flatMap(({ value }, index) => (values.includes(value) ? [String(index)] : []));
  if (preset === undefined) return kind === 'boolean' && required ? false : undefined;
  if (kind === 'boolean') return preset === true;
  if (kind === 'choice') return positionsOf([preset])[0];
  if (kind === 'choices') return positionsOf(asList(preset));
  return kind === 'json' ? JSON.stringify(preset, null, 2) : String(preset);
}

type Reading = { value?: unknown; problem?: Problem };

function bounded(
  value: unknown,
  size: number,
  schema: Schema,
  [low, high]: [Problem['key'], Problem['key']],
): Reading {
  if (size < Number(schema[low] ?? -Infinity)) return { problem: { key: low, limit: Number(schema[low]) } };
  if (size > Number(schema[high] ?? Infinity)) return { problem: { key: high, limit: Number(schema[high]) } };
  return { value };
}

/** An empty optional field has no value and no problem. */
export function readEntry({ kind, choices, schema, required }: SchemaField, entry: Entry): Reading {
  if (typeof entry === 'boolean') return { value: entry };
  if (!entry?.length || (kind !== 'text' && !String(entry).trim()))
    return required ? { problem: { key: 'required' } } : {};
  if (Array.isArray(entry)) {
    const picked = choices
      .filter((_choice, index) => entry.includes(String(index)))
      .map(({ value }) => value);
    return bounded(picked, picked.length, schema, ['minItems', 'maxItems']);
  }
  if (kind === 'choice') return { value: choices[Number(entry)]?.value };
  if (schema.format === 'email' && !/^[^\s@]+@[^\s@]+$/.test(entry)) return { problem: { key: 'email' } };
  if (schema.format === 'uri' && !URL.canParse(entry)) return { problem: { key: 'uri' } };
  if (kind === 'text') return bounded(entry, [...entry].length, schema, ['minLength', 'maxLength']);
  if (kind === 'json') {
    try {
      return { value: JSON.parse(entry) };
    } catch {
      return { problem: { key: 'json' } };
    }
  }
  const number = Number(entry);
  if (!Number.isFinite(number)) return { problem: { key: 'number' } };
  if (kind === 'integer' && !Number.isSafeInteger(number)) return { problem: { key: 'integer' } };
  return bounded(number, number, schema, ['minimum', 'maximum']);
}
