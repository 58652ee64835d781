import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { authTypeOf } from '../../src/contract/draft-fields.ts';
import type { DraftField } from '../../src/contract/drafts.ts';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Checkbox } from '../ui/Toggle.tsx';
import { OAuthClientFields } from './AuthFields.tsx';
import { isShown, TextEntry, useFields } from './fields.tsx';
import styles from './Form.module.css';

const ALWAYS_IN_VIEW: DraftField[] = ['name', 'command', 'args', 'env', 'url', 'headers', 'path'];

export function AdvancedFields(): ReactNode {
  const { t } = useTranslation('manage');
  const state = useFields();
  const { values, opened, change, draft } = state.form;
  // These two change what runs, so they are never out of sight when an entry is opened.
  const [open, setOpen] = useState(Boolean(values.cwd || values.envFile));
  if (!open && Object.keys(state.errors).some((field) => !ALWAYS_IN_VIEW.includes(field as DraftField)))
    setOpen(true);

  return (
    <Disclosure className={styles.section} label={t('advanced')} open={open} onOpenChange={setOpen}>
      <div className={styles.pair}>
        <TextEntry mono field="cwd" label={t('field.cwd')} />
        <TextEntry mono field="envFile" label={t('field.envFile')} placeholder=".env" />
        <TextEntry field="startupTimeoutMs" label={t('field.startupTimeoutMs')} placeholder="30" />
        <TextEntry field="toolTimeoutMs" label={t('field.toolTimeoutMs')} placeholder="60" />
        <TextEntry
          mono
          multiline
          field="includeTools"
          label={t('field.includeTools')}
          hint={t(draft.includeTools?.length === 0 ? 'hint.includesNone' : 'hint.includeTools')}
        />
        <TextEntry
          mono
          multiline
          field="excludeTools"
          label={t('field.excludeTools')}
          hint={t('hint.lines')}
        />
        {authTypeOf(values) === 'auto' && <OAuthClientFields />}
        <TextEntry
          mono
          field="testPath"
          label={t('field.testPath')}
          hint={t('hint.testPath')}
          placeholder="/me"
        />
        <TextEntry field="icon" label={t('field.icon')} hint={t('hint.icon')} />
      </div>
      <TextEntry field="description" label={t('field.description')} />
      <TextEntry multiline field="guide" label={t('field.guide')} hint={t('hint.guide')} />
      {isShown(state, 'enabled') && (
        <Checkbox
          label={t('field.enabled')}
          description={t('hint.enabled')}
          checked={values.enabled !== false}
          onChange={(enabled) =>
            change({ enabled: enabled && opened?.draft.enabled === undefined ? undefined : enabled })
          }
        />
      )}
      {isShown(state, 'required') && (
        <Checkbox
          label={t('field.required')}
          description={t('hint.required')}
          checked={values.required === true}
          onChange={(required) =>
            change({ required: !required && opened?.draft.required === undefined ? undefined : required })
          }
        />
      )}
      {Boolean(opened?.otherKeys.length) && (
        <p className={styles.note}>{t('otherKeys', { keys: opened?.otherKeys.join(', ') })}</p>
      )}
    </Disclosure>
  );
}
