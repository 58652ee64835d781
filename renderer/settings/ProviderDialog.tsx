import { type FormEvent, type ReactNode, useId, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ModelInfo, ProviderKind, ProviderView } from '../../src/contract/models.ts';
import { useAction } from '../app/host-hooks.ts';
import { host } from '../bridge/index.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Field, Select } from '../ui/Field.tsx';
import { Spacer, Stack } from '../ui/Layout.tsx';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { ModelAbilities, ModelChoices } from './ModelChoices.tsx';
import { blankForm, draftOf, PROVIDER_NAMES, type ProviderForm } from './provider-form.ts';
import { AdvancedFields, ConnectionFields, LocalRuntimes } from './ProviderFields.tsx';

/** A list this short is ticked whole, since there is little to choose. */
const SHORT_LIST = 5;

export default function ProviderDialog({
  provider,
  onClose,
}: {
  provider?: ProviderView;
  onClose: () => void;
}): ReactNode {
  const { t } = useTranslation(['settings', 'common']);
  const formId = useId();
  const [form, setForm] = useState<ProviderForm>({ ...blankForm('anthropic'), ...provider });
  /** What the provider listed at the last check. */
  const [offered, setOffered] = useState<ModelInfo[]>();
  /** After a check, even a failed one, models can be typed in: some endpoints have no list. */
  const [tried, setTried] = useState(false);
  const change = (next: Partial<ProviderForm>): void => setForm((current) => ({ ...current, ...next }));

  function offer(models: ModelInfo[]): void {
    setTried(true);
    setOffered(models);
    if (models.length <= SHORT_LIST)
      setForm((current) => (current.models.length > 0 ? current : { ...current, models }));
  }

  /** Goes up when the address or key changes, since a check of the old ones says nothing about the new. */
  const edition = useRef(0);
  const save = useAction(() => host.request('models.save', draftOf(form)).then(onClose));
  const check = useAction(async () => {
    const checked = ++edition.current;
    save.clear();
    setTried(true);
    setOffered(undefined);
    try {
      const models = await host.request('models.check', draftOf(form));
      if (checked === edition.current) offer(models);
    } catch (error) {
      if (checked === edition.current) throw error;
    }
  });
  // The host never sends a stored key to a new address.
  const hasKey = provider?.hasKey && draftOf(form).baseUrl === provider.baseUrl;
  const ready = form.models.length > 0;

  function restart(next: ProviderForm): void {
    setForm(next);
    edition.current++;
    setOffered(undefined);
    check.clear();
    save.clear();
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    void (ready ? save : check).run();
  }

  return (
    <Dialog
      title={provider ? t('models.edit', { name: provider.name }) : t('provider.addTitle')}
      description={t('models.description')}
      onClose={onClose}
      holdsDraft
      footer={
        <>
          <Button onClick={onClose} variant="ghost">
            {t('common:cancel')}
          </Button>
          <Spacer />
          <Button
            form={formId}
            busy={check.busy}
            {...(ready ? { onClick: () => check.run() } : { variant: 'primary', type: 'submit' })}
          >
            {t('provider.check')}
          </Button>
          <Button
            variant={ready ? 'primary' : 'secondary'}
            type="submit"
            form={formId}
            busy={save.busy}
            disabled={!ready}
          >
            {t('common:save')}
          </Button>
        </>
      }
    >
      <form id={formId} noValidate onSubmit={submit}>
        <Stack>
          {!provider && (
            <Field label={t('provider.kind')}>
              <Select
                value={form.kind}
                options={(Object.keys(PROVIDER_NAMES) as ProviderKind[]).map((value) => ({
                  value,
                  label: value === 'openai-compatible' ? t('provider.compatible') : PROVIDER_NAMES[value],
                }))}
                onChange={(kind) => {
                  restart(blankForm(kind));
                  setTried(false);
                }}
              />
            </Field>
          )}
          <ConnectionFields form={form} hasKey={hasKey} onChange={(next) => restart({ ...form, ...next })} />
          {!provider && form.kind === 'openai-compatible' && !offered && (
            <LocalRuntimes
              onPick={({ name, baseUrl, models }) => {
                restart({ ...blankForm(form.kind), name, baseUrl });
                offer(models);
              }}
            />
          )}
          <FailureNotice failure={save.failure ?? check.failure} />
          {offered && <Notice tone="green">{t('provider.checked', { count: offered.length })}</Notice>}
          {(tried || ready) && (
            <ModelChoices
              offered={offered ?? provider?.models ?? []}
              chosen={form.models}
              onChange={(models) => change({ models })}
            />
          )}
          <Disclosure label={t('provider.advanced')}>
            <AdvancedFields
              form={form}
              hasKey={hasKey}
              onChange={(next) => ('baseUrl' in next ? restart({ ...form, ...next }) : change(next))}
            />
            <ModelAbilities models={form.models} onChange={(models) => change({ models })} />
          </Disclosure>
        </Stack>
      </form>
    </Dialog>
  );
}
