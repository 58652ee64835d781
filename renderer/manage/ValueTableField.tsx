import { Braces, Eye, EyeOff, KeyRound, List, Plus, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { RowField } from '../../src/contract/draft-fields.ts';
import type { ValueRow } from '../../src/contract/drafts.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { FieldGroup, Input, Textarea } from '../ui/Field.tsx';
import { Row, Spacer } from '../ui/Layout.tsx';
import { isShown, revealError, useFields } from './fields.tsx';
import styles from './Form.module.css';
import { KEPT, readTable, toJson, type ValueTable } from './value-table.ts';

/** A value that only names a variable or an input holds no secret. */
const REFERENCE = /^(\w+ )?(\$\{[\w:.-]+\}|\$[A-Z_]+)$/;

export function ValueTableField({ field }: { field: RowField }): ReactNode {
  const { t } = useTranslation('manage');
  const state = useFields();
  const [revealed, setRevealed] = useState(false);
  const [added, setAdded] = useState(-1);
  const [stuck, setStuck] = useState(false);
  const buttons = useRef<HTMLDivElement>(null);
  if (!isShown(state, field)) return null;

  const table = state.form.values[field];
  const { rows, json } = table;
  const set = (next: ValueTable): void => state.form.change({ [field]: next });
  const read = readTable(table, field);
  const problem = stuck && 'problem' in read ? read.problem : undefined;
  const error = state.errors[field] ?? (problem && t(`problem.${problem.code}`, problem));

  function switchMode(): void {
    setStuck('problem' in read);
    if ('problem' in read) return revealError(buttons.current?.parentElement);
    // The rows as they were typed still know which hidden value each one stands for.
    const kept = read.rows.map((row) => ({
      keep: rows.find(({ key }) => key.trim() === row.key)?.keep,
      ...row,
    }));
    set({ rows: kept, json: json === undefined ? toJson(kept) : undefined });
  }

  return (
    <FieldGroup
      label={t(`field.${field}`)}
      error={error}
      hint={
        json !== undefined
          ? t('values.jsonHint', { mask: KEPT })
          : rows.some((row) => row.vault)
            ? t('values.vaultHint')
            : undefined
      }
    >
      {json === undefined ? (
        rows.map((row, index) => (
          <ValueRowView
            key={index}
            row={row}
            revealed={revealed}
            invalid={Boolean(error)}
            autoFocus={index === added}
            onChange={(next) => set({ rows: rows.with(index, next) })}
            onRemove={() => set({ rows: rows.toSpliced(index, 1) })}
          />
        ))
      ) : (
        <Textarea
          mono
          aria-label={t('values.asJson', { field: t(`field.${field}`) })}
          aria-invalid={Boolean(error)}
          value={json}
          onChange={(event) => set({ rows, json: event.target.value })}
        />
      )}
      <Row gap={1} ref={buttons}>
        {json === undefined && (
          <Button
            size="sm"
            icon={Plus}
            onClick={() => {
              setAdded(rows.length);
              set({ rows: [...rows, { key: '', value: '' }] });
            }}
          >
            {t(`values.add.${field}`)}
          </Button>
        )}
        <Spacer />
        {json === undefined && rows.some((row) => row.value && !REFERENCE.test(row.value)) && (
          <Button
            size="sm"
            variant="ghost"
            icon={revealed ? EyeOff : Eye}
            onClick={() => setRevealed(!revealed)}
          >
            {t(revealed ? 'values.hide' : 'values.show')}
          </Button>
        )}
        <Button size="sm" variant="ghost" icon={json === undefined ? Braces : List} onClick={switchMode}>
          {t(json === undefined ? 'values.json' : 'values.rows')}
        </Button>
      </Row>
    </FieldGroup>
  );
}

interface ValueRowViewProps {
  row: ValueRow;
  revealed: boolean;
  invalid: boolean;
  autoFocus: boolean;
  onChange: (row: ValueRow) => void;
  onRemove: () => void;
}

function ValueRowView({
  row,
  revealed,
  invalid,
  autoFocus,
  onChange,
  onRemove,
}: ValueRowViewProps): ReactNode {
  const { t } = useTranslation('manage');
  const { key, value, keep, vault } = row;
  const reference = REFERENCE.test(value ?? '');
  return (
    <div className={styles.valueRow}>
      <Input
        mono
        aria-label={t('values.key')}
        placeholder={t('values.key')}
        aria-invalid={invalid}
        autoFocus={autoFocus}
        value={key}
        onChange={(event) => onChange({ ...row, key: event.target.value })}
      />
      <Input
        mono
        type={revealed || reference ? 'text' : 'password'}
        aria-label={t('values.valueOf', { key })}
        placeholder={value === undefined ? t('values.kept') : t('values.value')}
        value={value ?? ''}
        onChange={(event) =>
          onChange({ ...row, value: event.target.value || (keep === undefined ? '' : undefined) })
        }
      />
      <IconButton
        icon={KeyRound}
        label={t('values.toVault', { key })}
        aria-pressed={Boolean(vault)}
        disabled={reference && !vault}
        onClick={() => onChange({ ...row, vault: vault ? undefined : true })}
      />
      <IconButton icon={X} label={t('values.remove', { key })} onClick={onRemove} />
    </div>
  );
}
