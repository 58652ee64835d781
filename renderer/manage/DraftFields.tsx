import { Braces, Folder, Globe, Radio, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Location } from '../../src/contract/declarations.ts';
import { desktop } from '../bridge/index.ts';
import { OperationsField } from '../operations/OperationsField.tsx';
import { Button } from '../ui/Button.tsx';
import { Field, FieldGroup, Select } from '../ui/Field.tsx';
import { Segmented } from '../ui/Tabs.tsx';
import { toastError } from '../ui/Toast.tsx';
import { Checkbox } from '../ui/Toggle.tsx';
import { AdvancedFields } from './AdvancedFields.tsx';
import { AuthFields } from './AuthFields.tsx';
import { TextEntry, useFields } from './fields.tsx';
import { patchOf } from './form-model.ts';
import styles from './Form.module.css';
import { locationId } from './use-draft-form.ts';
import { ValueTableField } from './ValueTableField.tsx';

const TRANSPORTS = [
  { value: 'stdio', icon: SquareTerminal },
  { value: 'http', icon: Globe },
  { value: 'sse', icon: Radio },
  { value: 'api', icon: Braces },
  { value: 'local', icon: Folder },
] as const;

interface DraftFieldsProps {
  mode: 'new' | 'edit' | 'copy';
  takesFocus: boolean;
  moving: boolean;
  onMoving: (moving: boolean) => void;
}

export function DraftFields({ mode, takesFocus, moving, onMoving }: DraftFieldsProps): ReactNode {
  const { t } = useTranslation('manage');
  const { workspace, form } = useFields();
  const { values, location, opened, change } = form;
  const { transport } = values;
  const { pickFolder } = desktop;

  function describe(each: Location): string {
    const name = each.kind === 'folder' ? t(`location.${each.scope}`) : each.file;
    if (!each.writable) return t('location.readOnly', { name });
    return each.exists || each.kind === 'folder' ? name : t('location.new', { name });
  }
  const leaves = mode === 'edit' && opened && locationId(opened.location) !== locationId(location);

  return (
    <>
      <FieldGroup
        label={t('field.transport')}
        hint={
          transport === 'stdio' && desktop.remoteAddress
            ? t('hint.remote', { host: desktop.remoteAddress })
            : t(`transportHint.${transport}`)
        }
      >
        <Segmented
          label={t('field.transport')}
          value={transport}
          options={TRANSPORTS.map((option) => ({ ...option, label: t(`transport.${option.value}`) }))}
          onChange={(next) => change({ transport: next })}
        />
      </FieldGroup>
      <div className={styles.pair}>
        <TextEntry field="name" label={t('field.name')} autoFocus={takesFocus} />
        <Field
          label={t('field.location')}
          hint={leaves ? t('hint.moves', { file: opened.location.file }) : undefined}
        >
          <Select
            value={locationId(location)}
            options={form.locations.map((each) => ({ value: locationId(each), label: describe(each) }))}
            onChange={form.setLocation}
          />
        </Field>
      </div>
      {mode === 'copy' && (
        <Checkbox
          label={t('field.deleteOriginal', { file: opened?.location.file })}
          checked={moving}
          onChange={onMoving}
        />
      )}

      <TextEntry mono field="command" label={t('field.command')} placeholder="npx" />
      <TextEntry
        mono
        multiline
        field="args"
        label={t('field.args')}
        hint={t('hint.args')}
        placeholder={values.command ? undefined : '-y\n@modelcontextprotocol/server-memory'}
      />
      <ValueTableField field="env" />

      <TextEntry
        mono
        field="url"
        label={t(transport === 'api' ? 'field.baseUrl' : 'field.url')}
        placeholder={transport === 'api' ? 'https://api.example.com/v1' : 'https://example.com/mcp'}
      />

      {transport === 'api' && (
        <OperationsField
          workspace={workspace}
          draft={{ ...form.draft, openapi: values.openapi }}
          original={opened?.original}
          onChange={(patch) => change(patchOf(patch))}
        />
      )}

      <AuthFields />
      <ValueTableField field="headers" />

      {transport === 'local' && (
        <div className={styles.withButton}>
          <TextEntry mono field="path" label={t('field.path')} hint={t('hint.path')} />
          {pickFolder && (
            <Button onClick={() => pickFolder().then((path) => path && change({ path }), toastError)}>
              {t('choose')}
            </Button>
          )}
        </div>
      )}
      <AdvancedFields />
    </>
  );
}
