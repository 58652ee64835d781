import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useAction } from '../app/host-hooks.ts';
import { desktop, useConnection } from '../bridge/index.ts';
import { restartWithToken } from '../bridge/link.ts';
import { useCause } from '../i18n/use-cause.ts';
import { Button } from '../ui/Button.tsx';
import { Field, Input } from '../ui/Field.tsx';
import { Row, Stack } from '../ui/Layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import styles from './ConnectionNotice.module.css';

function DetachButton(): ReactNode {
  const { t } = useTranslation('remote');
  return desktop.detach && <Button onClick={desktop.detach}>{t('detach')}</Button>;
}

function TokenForm({ address }: { address: string }): ReactNode {
  const { t } = useTranslation('remote');
  const cause = useCause();
  const [token, setToken] = useState('');
  const submit = useAction(async () =>
    desktop.attach ? desktop.attach({ address, token }) : restartWithToken(token.trim()),
  );
  return (
    <form
      aria-label={t('refused.title')}
      onSubmit={(event) => {
        event.preventDefault();
        void submit.run();
      }}
    >
      <Stack gap={4}>
        <Stack gap={1}>
          <h2>{t('refused.title')}</h2>
          <p className="muted">{t('refused.text', { address })}</p>
        </Stack>
        <Field label={t('token')} error={submit.failure && cause(submit.failure.message)}>
          <Input
            mono
            required
            autoFocus
            type="password"
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </Field>
        <Row gap={2}>
          <Button type="submit" variant="primary" busy={submit.busy}>
            {t('connect')}
          </Button>
          <DetachButton />
        </Row>
      </Stack>
    </form>
  );
}

/**
 * Floats above the page while a headless host is away, or wants a token. It is never loaded lazily:
 * by then there may be no host to load it from.
 */
export function ConnectionNotice(): ReactNode {
  const { t } = useTranslation('remote');
  const state = useConnection();
  const address = desktop.remoteAddress;
  if (!address || state === 'connected' || state === 'connecting') return null;
  return state === 'refused' ? (
    <div className={styles.cover}>
      <TokenForm address={address} />
    </div>
  ) : (
    <div className={styles.banner}>
      <Notice tone="amber" title={t('away.title')} actions={<DetachButton />}>
        {t('away.text', { address })}
      </Notice>
    </div>
  );
}
