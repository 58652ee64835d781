import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { MAPPED_FIELDS } from '../../src/contract/draft-fields.ts';
import type { Preset } from '../../src/contract/presets.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { FieldGroup, Input, Select } from '../ui/Field.tsx';
import styles from './Presets.module.css';

interface FieldMappingsProps {
  fields: Preset['fields'];
  error?: string;
  onChange: (fields: Preset['fields']) => void;
}

export function FieldMappings({ fields = {}, error, onChange }: FieldMappingsProps): ReactNode {
  const { t } = useTranslation('presets');
  const rows = Object.entries(fields);
  const unused = MAPPED_FIELDS.filter((field) => !(field in fields));
  const [next] = unused;
  const set = (changed: [string, string][]): void =>
    onChange(changed.length > 0 ? Object.fromEntries(changed) : undefined);
  return (
    <FieldGroup label={t('field.fields')} hint={t('field.fieldsHint')} error={error}>
      {rows.map(([field, path], index) => (
        <div key={index} className={styles.mapping}>
          <Select
            aria-label={t('field.mappedField')}
            value={field}
            options={[field, ...unused].map((value) => ({ value, label: value }))}
            onChange={(value) => set(rows.with(index, [value, path]))}
          />
          <Input
            mono
            aria-label={t('field.mappedPath', { field })}
            placeholder={`launch.${field}`}
            value={path}
            onChange={({ target }) => set(rows.with(index, [field, target.value]))}
          />
          <IconButton
            icon={X}
            label={t('field.removeMapping', { field })}
            onClick={() => set(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      {next && (
        <Button
          className={styles.addMapping}
          size="sm"
          icon={Plus}
          onClick={() => set([...rows, [next, '']])}
        >
          {t('field.addMapping')}
        </Button>
      )}
    </FieldGroup>
  );
}
