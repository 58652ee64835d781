import { createContext, type ReactNode, use } from 'react';
import { useTranslation } from 'react-i18next';
import type { DraftField } from '../../src/contract/drafts.ts';
import type { Failure } from '../../src/contract/errors.ts';
import { useCause } from '../i18n/use-cause.ts';
import { Field, Input, Textarea } from '../ui/Field.tsx';
import { activeFields, type TextField } from './form-model.ts';
import type { DraftForm } from './use-draft-form.ts';

type FieldErrors = Partial<Record<DraftField, string>>;

interface FieldState {
  workspace: string;
  form: DraftForm;
  errors: FieldErrors;
}

export const FieldContext = createContext<FieldState | undefined>(undefined);

export const useFields = (): FieldState => use(FieldContext) as FieldState;

/** These have no room for a message of their own, so a refusal that names them goes beside the Save button. */
const UNLABELLED: DraftField[] = [
  'transport',
  'enabled',
  'required',
  'openapi',
  'operations',
  'readOperations',
  'oauthProvider',
];

/** The form's own findings and the host's refusal, by field. `placed` is set if the refusal is among them. */
export function useFieldErrors(
  { problems, values }: Pick<DraftForm, 'problems' | 'values'>,
  refusal?: Failure,
): { byField: FieldErrors; placed: boolean } {
  const { t } = useTranslation('manage');
  const causeOf = useCause();
  const byField: FieldErrors = Object.fromEntries(
    Object.entries(problems).map(([field, { code, ...about }]) => [field, t(`problem.${code}`, about)]),
  );
  // The loader may name a key of the file that no field on show stands for.
  const field = refusal?.details?.field as DraftField;
  const placed = activeFields(values).includes(field) && !UNLABELLED.includes(field);
  return { byField: placed ? { ...byField, [field]: causeOf(refusal?.message ?? '') } : byField, placed };
}

/** A message sits under its control, which may be taller than the room there is. It is drawn by the next frame. */
export function revealError(within?: Element | null): void {
  requestAnimationFrame(() => within?.querySelector('[role=alert]')?.scrollIntoView({ block: 'nearest' }));
}

/** A field shows if its transport uses it, and either the location can hold it or it has something to lose. */
export function isShown({ form, errors }: FieldState, field: DraftField): boolean {
  const { values, location, draft } = form;
  const kept = location.fields.includes(field) || draft[field] !== undefined || field in errors;
  return kept && activeFields(values).includes(field);
}

interface TextEntryProps {
  field: TextField;
  label: string;
  hint?: string;
  placeholder?: string;
  /** Code rather than prose. */
  mono?: boolean;
  multiline?: boolean;
  autoFocus?: boolean;
}

export function TextEntry({ field, label, hint, multiline, ...rest }: TextEntryProps): ReactNode {
  const { t } = useTranslation('manage');
  const state = useFields();
  if (!isShown(state, field)) return null;
  const { form, errors } = state;
  const Control = multiline ? Textarea : Input;
  return (
    <Field
      label={label}
      hint={form.location.fields.includes(field) ? hint : t('notInLocation')}
      error={errors[field]}
    >
      <Control
        {...rest}
        value={form.values[field] ?? ''}
        onChange={(event) => form.change({ [field]: event.target.value })}
      />
    </Field>
  );
}
