import { useEffectEvent, useEffect, useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Draft, EntryRef } from '../../src/contract/drafts.ts';
import type { OutputOf } from '../../src/contract/index.ts';
import { useAction } from '../app/host-hooks.ts';
import { host } from '../bridge/index.ts';
import { useCause } from '../i18n/use-cause.ts';
import { Button } from '../ui/Button.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Field, Input } from '../ui/Field.tsx';
import { Row, Stack } from '../ui/Layout.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import { OperationList } from './OperationList.tsx';
import styles from './Operations.module.css';

type Loaded = OutputOf<'operations.describe'> & { typed: string };

interface OperationsFieldProps {
  workspace: string;
  draft: Draft;
  original?: EntryRef;
  onChange: (patch: Partial<Draft>) => void;
}

/** What the description suggests for the fields that are still empty, and the choices that still apply. */
function patchFor(draft: Draft, { prefill, operations, openapi }: Loaded, isNew: boolean): Partial<Draft> {
  const { name, description, url, ...auth } = prefill;
  const ids = new Set(operations.map(({ id }) => id));
  const known = (list?: string[]): string[] | undefined => list?.filter((id) => ids.has(id));
  const hasAuth = !['none', 'auto', undefined].includes(draft.authType);
  const suggested = {
    name: draft.name || name || '',
    description: draft.description || description,
    ...(!hasAuth && auth),
  };
  return {
    ...(isNew && suggested),
    url: draft.url || url,
    openapi,
    operations: known(draft.operations),
    readOperations: known(draft.readOperations),
  };
}

/** The description is read only on a click: the source may be one that nobody has approved yet. */
export function OperationsField({ workspace, draft, original, onChange }: OperationsFieldProps): ReactNode {
  const { t } = useTranslation('operations');
  const causeOf = useCause();
  const [loaded, setLoaded] = useState<Loaded>();
  const typed = draft.openapi?.trim() ?? '';
  const load = useAction(async () => {
    setLoaded({
      ...(await host.request('operations.describe', {
        workspace,
        openapi: typed,
        original,
        baseUrl: draft.url,
      })),
      typed,
    });
  });
  const current = loaded && [loaded.typed, loaded.openapi].includes(typed) ? loaded : undefined;
  // The form may have been typed in while the description loaded, so the patch is made from what it holds now.
  const apply = useEffectEvent(() => current && onChange(patchFor(draft, current, !original)));
  useEffect(() => void apply(), [loaded]);
  const chosen = !current && typed ? draft.operations?.length : undefined;

  return (
    <Stack gap={2}>
      <Field
        label={t('label')}
        hint={chosen === undefined ? t('hint') : t('hintChosen', { count: chosen })}
        optional
      >
        <Row>
          <Input
            mono
            value={draft.openapi ?? ''}
            placeholder="https://api.example.com/openapi.json"
            onChange={({ target: { value } }) => {
              load.clear();
              onChange({ openapi: value });
            }}
            onKeyDown={(event) => {
              if (event.key !== 'Enter') return;
              event.preventDefault();
              if (typed) void load.run();
            }}
          />
          <Button busy={load.busy} disabled={!typed} onClick={() => void load.run()}>
            {t('load')}
          </Button>
        </Row>
      </Field>
      <FailureNotice failure={load.failure} />
      {current && current.problems.length > 0 && (
        <Disclosure
          label={t('problems', { count: current.problems.length })}
          defaultOpen={current.problems.length <= 3}
        >
          <ul className={styles.problems} tabIndex={0}>
            {current.problems.map((problem, index) => (
              <li key={index}>{causeOf(problem)}</li>
            ))}
          </ul>
        </Disclosure>
      )}
      {current && current.operations.length > 0 && (
        <OperationList operations={current.operations} draft={draft} onChange={onChange} />
      )}
    </Stack>
  );
}
