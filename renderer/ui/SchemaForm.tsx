import { type FormEvent, type ReactNode, useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import { useTranslation } from 'react-i18next';
import { Field, FieldGroup, Input, Select, Textarea } from './Field.tsx';
import { Stack } from './Layout.tsx';
import { defaultEntry, type Entry, fieldsOf, readEntry, type SchemaField } from './schema-fields.ts';
import { Checkbox } from './Toggle.tsx';
import { useKeptState } from './use-kept-state.ts';

const INPUT_TYPES = new Map<unknown, string>([
  ['email', 'email'],
  ['uri', 'url'],
  ['date', 'date'],
]);

interface SchemaFormProps {
  /** A JSON Schema of an object. Give the form a `key` to start afresh with another. */
  schema: Record<string, unknown>;
  /** Called only with valid values. Empty optional fields are left out. */
  onSubmit: (values: Record<string, unknown>) => void;
  /** The buttons, one of them `type="submit"`. */
  children?: ReactNode;
  /** For a submit button that stands outside the form. */
  id?: string;
  /** What is typed is kept under this name while the form is off the screen. */
  keptAs?: string;
}

export function SchemaForm({ schema, onSubmit, children, id, keptAs }: SchemaFormProps): ReactNode {
  const { t } = useTranslation();
  const fields = useMemo(() => fieldsOf(schema), [schema]);
  const [entries, setEntries] = useKeptState(keptAs, () => fields.map(defaultEntry));
  const [submitted, setSubmitted] = useState(false);
  const readings = fields.map((field, index) => ({ field, ...readEntry(field, entries[index]) }));

  function submit(event: FormEvent): void {
    event.preventDefault();
    event.stopPropagation();
    flushSync(() => setSubmitted(true));
    if (readings.some(({ problem }) => problem))
      return event.currentTarget.querySelector<HTMLElement>('[aria-invalid]')?.focus();
    onSubmit(
      Object.fromEntries(
        readings.flatMap(({ field, value }) => (value === undefined ? [] : [[field.name, value]])),
      ),
    );
  }

  return (
    // The browser's own checks speak the system's language, which may not be the window's.
    <form id={id} noValidate onSubmit={submit}>
      <Stack>
        {readings.map(({ field, problem }, index) => (
          <Control
            key={field.name}
            field={field}
            entry={entries[index]}
            error={submitted && problem ? t(`form.${problem.key}`, { limit: problem.limit }) : undefined}
            onChange={(entry) => setEntries(fields.map((_field, at) => (at === index ? entry : entries[at])))}
          />
        ))}
        {children}
      </Stack>
    </form>
  );
}

interface ControlProps {
  field: SchemaField;
  entry: Entry;
  error?: string;
  onChange: (entry: Entry) => void;
}

function Control({ field, entry, error, onChange }: ControlProps): ReactNode {
  const { t } = useTranslation();
  const { kind, label, description } = field;
  const options = field.choices.map((choice, index) => ({ value: String(index), label: choice.label }));
  if (kind === 'boolean')
    return <Checkbox label={label} description={description} checked={entry === true} onChange={onChange} />;
  if (kind === 'choices') {
    const picked = Array.isArray(entry) ? entry : [];
    return (
      <FieldGroup label={label} hint={description} error={error}>
        {options.map((option) => (
          <Checkbox
            key={option.value}
            label={option.label}
            checked={picked.includes(option.value)}
            onChange={(on) =>
              onChange(on ? [...picked, option.value] : picked.filter((value) => value !== option.value))
            }
          />
        ))}
      </FieldGroup>
    );
  }
  const value = typeof entry === 'string' ? entry : '';
  return (
    <Field label={label} hint={description} error={error} optional={!field.required}>
      {kind === 'choice' ? (
        <Select
          value={value}
          options={[{ value: '', label: t('form.choose') }, ...options]}
          onChange={onChange}
        />
      ) : kind === 'json' ? (
        <Textarea mono placeholder="JSON" value={value} onChange={(event) => onChange(event.target.value)} />
      ) : (
        <Input
          type={INPUT_TYPES.get(field.schema.format)}
          inputMode={kind === 'text' ? undefined : 'decimal'}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}
