import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Preset, PresetFault } from '../../src/contract/presets.ts';
import { IconButton } from '../ui/Button.tsx';
import { Field, Input, Select, Textarea } from '../ui/Field.tsx';
import { Row, Spacer, Stack } from '../ui/Layout.tsx';
import { FieldMappings } from './FieldMappings.tsx';
import { DIALECT_NAMES, FORMAT_NAMES } from './names.ts';
import styles from './Presets.module.css';

interface PresetCardProps {
  preset: Preset;
  isNew: boolean;
  /** The ids that it could extend. */
  parents: string[];
  fault?: PresetFault;
  onChange: (patch: Partial<Preset>) => void;
  onRemove: () => void;
}

export function PresetCard({
  preset,
  isNew,
  parents,
  fault,
  onChange,
  onRemove,
}: PresetCardProps): ReactNode {
  const { t } = useTranslation('presets');
  const name = preset.id.trim() || t('custom.unnamed');
  // Nobody is told off for a field that they have not reached yet.
  const unstarted = isNew && fault?.reason === 'noFiles' && !preset.files;
  const errorOf = (field: keyof Preset): string | undefined =>
    fault?.field === field && !unstarted ? t(`fault.${fault.reason}`, { subject: fault.subject }) : undefined;

  const choice = (
    field: 'extends' | 'format' | 'dialect' | 'interpolation',
    labels: Record<string, string>,
  ): ReactNode => (
    <Field label={t(`field.${field}`)} error={errorOf(field)}>
      <Select
        value={preset[field] ?? ''}
        options={[
          { value: '', label: field === 'dialect' && preset.extends ? t('inherited') : t(`unset.${field}`) },
          ...Object.entries(labels).map(([value, label]) => ({ value, label })),
        ]}
        onChange={(value) => onChange({ [field]: value || undefined })}
      />
    </Field>
  );
  const lines = (field: 'files' | 'serversPaths', placeholder: string): ReactNode => (
    <Field label={t(`field.${field}`)} hint={t(`field.${field}Hint`)} error={errorOf(field)}>
      <Textarea
        mono
        placeholder={placeholder}
        value={preset[field]?.join('\n') ?? ''}
        onChange={({ target }) => onChange({ [field]: target.value.split('\n') })}
      />
    </Field>
  );

  const extendable = [...parents, ...(preset.extends ? [preset.extends] : [])];
  return (
    <Stack role="group" aria-label={name}>
      <Row>
        <strong className="truncate">{name}</strong>
        <Spacer />
        <IconButton size="sm" icon={Trash2} label={t('custom.remove', { name })} onClick={onRemove} />
      </Row>
      <div className={styles.grid}>
        <Field label={t('field.id')} error={errorOf('id')}>
          <Input
            mono
            autoFocus={isNew}
            onFocus={({ target }) => isNew && target.select()}
            value={preset.id}
            onChange={({ target }) => onChange({ id: target.value })}
          />
        </Field>
        {choice('extends', Object.fromEntries(extendable.map((id) => [id, id])))}
      </div>
      <div className={styles.grid}>
        {lines('files', 'config/agents.yaml')}
        {lines('serversPaths', 'mcpServers')}
      </div>
      <div className={styles.grid}>
        {choice('format', FORMAT_NAMES)}
        {choice('dialect', DIALECT_NAMES)}
        {choice('interpolation', { ...DIALECT_NAMES, none: t('noVariables') })}
      </div>
      <FieldMappings
        fields={preset.fields}
        error={errorOf('fields')}
        onChange={(fields) => onChange({ fields })}
      />
    </Stack>
  );
}
