import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Button } from '../ui/Button.tsx';
import { Row, Spacer, Stack } from '../ui/Layout.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import { SettingsPage } from '../ui/SettingsPage.tsx';
import { Loading } from '../ui/Spinner.tsx';
import { BuiltInPresets } from './BuiltInPresets.tsx';
import { CustomPresets } from './CustomPresets.tsx';
import styles from './Presets.module.css';
import { TrustCard } from './TrustCard.tsx';
import { usePresetForm } from './use-preset-form.ts';

export function PresetPage(): ReactNode {
  const { t } = useTranslation(['presets', 'common']);
  const { builtIn, form, faults, state, saving, failure, change, save, reload } = usePresetForm();

  const bar = (
    <Stack gap={2} className={styles.bar}>
      <FailureNotice failure={failure} />
      <Row>
        <span role="status" className={state === 'clean' || state === 'saved' ? 'muted' : undefined}>
          {t(`state.${state}`)}
        </span>
        <Spacer />
        <Button onClick={reload}>{t('common:reload')}</Button>
        <Button variant="primary" busy={saving} disabled={state !== 'dirty'} onClick={save}>
          {t('common:save')}
        </Button>
      </Row>
    </Stack>
  );
  return (
    <SettingsPage title={t('title')} description={t('description')} bar={bar}>
      {form ? (
        <>
          <BuiltInPresets
            presets={builtIn}
            disabled={form.disabledBuiltIn}
            onChange={(disabledBuiltIn) => change({ disabledBuiltIn })}
          />
          <CustomPresets
            builtIn={builtIn}
            presets={form.custom}
            faults={faults}
            onChange={(custom) => change({ custom })}
          />
          <TrustCard form={form} onChange={change} />
        </>
      ) : (
        !failure && <Loading />
      )}
    </SettingsPage>
  );
}
