import { authTypeOf, fieldsOf, ROW_FIELDS, type RowField } from '../../src/contract/draft-fields.ts';
import type { Draft, DraftField } from '../../src/contract/drafts.ts';
import { fromLines, toLines } from './lines.ts';
import { readTable, toTable, type TableProblem, type ValueTable } from './value-table.ts';

const LIST_FIELDS = ['args', 'includeTools', 'excludeTools', 'headerNames', 'scopes'] as const;
/** How many of the draft's units make one of the form's: timeouts are typed in seconds. */
const NUMBER_SCALES = { startupTimeoutMs: 1000, toolTimeoutMs: 1000, callbackPort: 1 };
/** White space means something in these. */
const VERBATIM_FIELDS: DraftField[] = ['guide', 'authScheme'];

type NumberField = keyof typeof NUMBER_SCALES;
type TypedField = (typeof LIST_FIELDS)[number] | NumberField;

/** A draft as it is typed: lists and numbers are text, and the fields of every transport are kept. */
export type FormValues = Omit<Draft, TypedField | RowField> &
  Record<TypedField, string> &
  Record<RowField, ValueTable>;

export type TextField = {
  [Field in keyof FormValues]-?: string extends NonNullable<FormValues[Field]> ? Field : never;
}[keyof FormValues];

type FieldProblem = TableProblem | { code: 'required' | 'notPositive' };
export type FieldProblems = Partial<Record<DraftField, FieldProblem>>;

const REQUIRED: DraftField[] = ['name', 'command', 'url', 'path'];

export const activeFields = (values: FormValues): DraftField[] => ['name', 'transport', ...fieldsOf(values)];

export function toValues(draft: Draft): FormValues {
  const seconds = (field: NumberField): string =>
    draft[field] === undefined ? '' : String(draft[field] / NUMBER_SCALES[field]);
  return {
    ...draft,
    args: toLines(draft.args),
    includeTools: toLines(draft.includeTools),
    excludeTools: toLines(draft.excludeTools),
    headerNames: toLines(draft.headerNames),
    scopes: toLines(draft.scopes),
    startupTimeoutMs: seconds('startupTimeoutMs'),
    toolTimeoutMs: seconds('toolTimeoutMs'),
    callbackPort: seconds('callbackPort'),
    env: toTable(draft.env),
    headers: toTable(draft.headers),
  };
}

const isOneOf = <Name extends string>(names: readonly Name[], field: string): field is Name =>
  names.includes(field as Name);

function readField(values: FormValues, field: DraftField): { value: unknown } | { problem: FieldProblem } {
  if (isOneOf(ROW_FIELDS, field)) {
    const read = readTable(values[field], field);
    return 'problem' in read ? read : { value: read.rows.length > 0 ? read.rows : undefined };
  }
  if (isOneOf(LIST_FIELDS, field)) {
    const items = fromLines(values[field]);
    return { value: items.length > 0 ? items : undefined };
  }
  if (isOneOf(Object.keys(NUMBER_SCALES) as NumberField[], field)) {
    if (!values[field].trim()) return { value: undefined };
    const value = Math.round(Number(values[field]) * NUMBER_SCALES[field]);
    return Number.isSafeInteger(value) && value > 0 ? { value } : { problem: { code: 'notPositive' } };
  }
  if (field === 'authType') return { value: values.authType && authTypeOf(values) };
  const typed = values[field];
  const value =
    typeof typed === 'string' && !VERBATIM_FIELDS.includes(field) ? typed.trim() || undefined : typed;
  return value === undefined && REQUIRED.includes(field) ? { problem: { code: 'required' } } : { value };
}

/**
 * The draft to save, and what is wrong with it. A field that was not touched goes back exactly as it was
 * opened, so that a save changes only what was edited.
 */
export function toDraft(values: FormValues, opened: Draft): { draft: Draft; problems: FieldProblems } {
  const untouched = toValues(opened);
  const draft: Partial<Record<DraftField, unknown>> = {};
  const problems: FieldProblems = {};
  for (const field of activeFields(values)) {
    const read = readField(values, field);
    const asOpened =
      field !== 'authType' && JSON.stringify(values[field]) === JSON.stringify(untouched[field]);
    if (asOpened && opened[field] !== undefined && opened[field] !== '') draft[field] = opened[field];
    else if ('problem' in read) problems[field] = read.problem;
    else if (read.value !== undefined) draft[field] = read.value;
  }
  return { draft: { name: '', ...draft } as Draft, problems };
}

export function isEdited(values: FormValues, opened: Draft): boolean {
  const [now, before] = [values, toValues(opened)].map((form) => JSON.stringify(toDraft(form, opened)));
  return now !== before;
}

/** The host holds back a row's value, or puts dots for a secret inside other text. */
export function hidesValues(draft: Draft): boolean {
  const rows = ROW_FIELDS.flatMap((field) => draft[field] ?? []);
  return rows.some(({ value }) => value === undefined) || JSON.stringify(draft).includes('•');
}

/** Some fields of a draft, as the form holds them. */
export function patchOf(part: Partial<Draft>): Partial<FormValues> {
  const values = toValues({ name: '', transport: 'stdio', ...part });
  return Object.fromEntries(Object.keys(part).map((field) => [field, values[field as DraftField]]));
}
