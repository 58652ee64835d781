import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { authTypeOf } from '../../src/contract/draft-fields.ts';
import { Field, Select } from '../ui/Field.tsx';
import { isShown, TextEntry, useFields } from './fields.tsx';
import styles from './Form.module.css';

const MCP_KINDS = ['auto', 'none', 'bearer', 'header', 'oauth'] as const;
const API_KINDS = ['none', 'bearer', 'header', 'query', 'basic', 'oauth'] as const;
const PROVIDERS = [
  { value: 'google', label: 'Google' },
  { value: 'slack', label: 'Slack' },
  { value: 'microsoft', label: 'Microsoft' },
] as const;

/** How a source proves itself. The secret is entered under Credentials, and never passes through this form. */
export function AuthFields(): ReactNode {
  const { t } = useTranslation('manage');
  const state = useFields();
  const { values, change } = state.form;
  if (!isShown(state, 'authType')) return null;
  const kind = authTypeOf(values);
  const kinds = values.transport === 'api' ? API_KINDS : MCP_KINDS;
  return (
    <div className={styles.pair}>
      <Field
        label={t('field.authType')}
        hint={kind === 'none' || kind === 'auto' ? undefined : t('hint.authType')}
        error={state.errors.authType}
      >
        <Select
          value={kind}
          options={[...new Set([...kinds, kind])].map((value) => ({ value, label: t(`auth.${value}`) }))}
          onChange={(authType) => change({ authType })}
        />
      </Field>
      <TextEntry
        mono
        field="authScheme"
        label={t('field.authScheme')}
        placeholder={values.authScheme === undefined ? 'Bearer' : t('hint.noPrefix')}
      />
      <TextEntry
        mono
        multiline
        field="headerNames"
        label={t('field.headerNames')}
        hint={t('hint.lines')}
        placeholder="X-API-Key"
      />
      <TextEntry
        mono
        field="queryParam"
        label={t('field.queryParam')}
        hint={t('hint.queryParam')}
        placeholder="api_key"
      />
      {isShown(state, 'oauthProvider') && (
        <Field label={t('field.oauthProvider')}>
          <Select
            value={values.oauthProvider ?? ''}
            options={[{ value: '', label: t('auth.otherProvider') }, ...PROVIDERS]}
            onChange={(provider) => change({ oauthProvider: provider || undefined })}
          />
        </Field>
      )}
      {values.oauthProvider && (
        <TextEntry mono field="oauthService" label={t('field.oauthService')} hint={t('hint.oauthService')} />
      )}
      {kind === 'oauth' && <OAuthClientFields />}
    </div>
  );
}

export function OAuthClientFields(): ReactNode {
  const { t } = useTranslation('manage');
  return (
    <>
      <TextEntry mono field="clientId" label={t('field.clientId')} />
      <TextEntry mono field="callbackPort" label={t('field.callbackPort')} />
      <TextEntry mono field="authorizationUrl" label={t('field.authorizationUrl')} />
      <TextEntry mono field="tokenUrl" label={t('field.tokenUrl')} />
      <TextEntry mono multiline field="scopes" label={t('field.scopes')} hint={t('hint.lines')} />
    </>
  );
}
