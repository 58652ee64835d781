import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useAction } from '../app/host-hooks.ts';
import { Button } from '../ui/Button.tsx';
import { Row, Stack } from '../ui/Layout.tsx';
import { FailureNotice } from '../ui/Notice.tsx';

interface ActionFormProps {
  submitLabel: string;
  /** Its button is the view's main one. */
  primary?: boolean;
  /** `typed` gives the text of the control with that name. */
  onSubmit(typed: (name: string) => string): Promise<unknown>;
  otherButtons?: ReactNode;
  children: ReactNode;
}

/** Its controls are uncontrolled and emptied once sent, so that a secret does not stay in the page. */
export function ActionForm({
  submitLabel,
  primary,
  onSubmit,
  otherButtons,
  children,
}: ActionFormProps): ReactNode {
  const { t } = useTranslation('manage');
  const submit = useAction(async (form: HTMLFormElement) => {
    const data = new FormData(form);
    await onSubmit((name) => String(data.get(name) ?? ''));
    form.reset();
  });
  return (
    <form
      // The browser would say this in the system's language, which may not be the window's.
      onInvalidCapture={({ target }) => (target as HTMLInputElement).setCustomValidity(t('problem.required'))}
      onInput={({ target }) => (target as HTMLInputElement).setCustomValidity('')}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        void submit.run(event.currentTarget);
      }}
    >
      <Stack>
        {children}
        <FailureNotice failure={submit.failure} />
        <Row wrap>
          <Button type="submit" variant={primary ? 'primary' : 'secondary'} busy={submit.busy}>
            {submitLabel}
          </Button>
          {otherButtons}
        </Row>
      </Stack>
    </form>
  );
}
