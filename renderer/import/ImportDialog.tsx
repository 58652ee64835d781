import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ImportOrigin } from '../../src/contract/declarations.ts';
import type { LocationRef } from '../../src/contract/drafts.ts';
import { useAction, useQuery } from '../app/host-hooks.ts';
import { host } from '../bridge/index.ts';
import { locationId } from '../manage/use-draft-form.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Field, Select } from '../ui/Field.tsx';
import { Stack } from '../ui/Layout.tsx';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { toast } from '../ui/Toast.tsx';
import { CandidateRow, type Choice, firstChoice } from './CandidateRow.tsx';
import styles from './Import.module.css';
import { OriginFields, useOriginForm } from './OriginFields.tsx';

interface ImportDialogProps {
  workspace: string;
  /** Gets the name of the first source, once all that were picked are imported. */
  onClose: (imported?: string) => void;
}

interface Review {
  request: { workspace: string; origin: ImportOrigin; location: LocationRef };
  choices: Choice[];
}

export default function ImportDialog({ workspace, onClose }: ImportDialogProps): ReactNode {
  const { t } = useTranslation(['import', 'common', 'manage']);
  const form = useOriginForm();
  const { data: locations = [], failure } = useQuery('declarations.locations', { workspace });
  const [chosen, setChosen] = useState<string>();
  const [review, setReview] = useState<Review>();
  const location =
    locations.find((each) => (chosen ? locationId(each) === chosen : each.suggested && each.writable)) ??
    locations.find((each) => each.writable);
  const labelOf = ({ scope, file }: LocationRef): string =>
    file === 'sources' ? t(`manage:location.${scope}`) : file;
  const picks = review?.choices.filter(({ picked }) => picked) ?? [];

  const reviewing = useAction(async () => {
    if (!form.origin || !location) return;
    const request = {
      workspace,
      origin: form.origin,
      location: { scope: location.scope, file: location.file },
    };
    setReview({ request, choices: (await host.request('import.review', request)).map(firstChoice) });
  });
  const applying = useAction(async ({ request, choices }: Review) => {
    const outcomes = await host.request('import.apply', {
      ...request,
      picks: picks.map(({ candidate, name }) => ({ id: candidate.id, name })),
    });
    const count = outcomes.filter(({ error }) => !error).length;
    if (count > 0) toast(t('done', { count }));
    if (count === outcomes.length) return onClose(picks[0]?.name.trim());
    const settled = choices.map((choice) => {
      const outcome = outcomes.find(({ id }) => id === choice.candidate.id);
      return outcome
        ? { ...choice, picked: Boolean(outcome.error), error: outcome.error, imported: !outcome.error }
        : choice;
    });
    setReview({ request, choices: settled });
  });

  const footer = (
    <>
      <Button onClick={() => (review ? setReview(undefined) : onClose())}>
        {t(review ? 'common:back' : 'common:cancel')}
      </Button>
      <Button
        variant="primary"
        busy={reviewing.busy || applying.busy}
        disabled={review ? picks.length === 0 : !form.origin || !location}
        onClick={() => (review ? applying.run(review) : reviewing.run())}
      >
        {review ? t('apply', { count: picks.length }) : t('review')}
      </Button>
    </>
  );
  return (
    <Dialog title={t('title')} description={t('description')} onClose={() => onClose()} footer={footer}>
      {review ? (
        <Stack>
          {review.choices.length === 0 && <Notice>{t('nothing')}</Notice>}
          <ul className={styles.candidates}>
            {review.choices.map((choice, index) => (
              <CandidateRow
                key={choice.candidate.id}
                choice={choice}
                location={labelOf(choice.candidate.location)}
                onChange={(patch) =>
                  setReview({ ...review, choices: review.choices.with(index, { ...choice, ...patch }) })
                }
              />
            ))}
          </ul>
          <FailureNotice failure={applying.failure} />
        </Stack>
      ) : (
        <Stack gap={4}>
          <OriginFields form={form} error={reviewing.failure} onEdit={reviewing.clear} />
          <Field label={t('saveTo')}>
            <Select
              value={location ? locationId(location) : ''}
              options={locations.map((each) => ({
                value: locationId(each),
                label: labelOf(each),
                disabled: !each.writable,
              }))}
              onChange={setChosen}
            />
          </Field>
          <FailureNotice failure={failure} />
        </Stack>
      )}
    </Dialog>
  );
}
