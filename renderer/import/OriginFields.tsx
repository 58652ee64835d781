import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ImportApp, ImportOrigin } from '../../src/contract/declarations.ts';
import type { Failure } from '../../src/contract/errors.ts';
import type { OutputOf } from '../../src/contract/index.ts';
import { useQuery } from '../app/host-hooks.ts';
import { desktop } from '../bridge/index.ts';
import { useCause } from '../i18n/use-cause.ts';
import { DIALECT_NAMES } from '../presets/names.ts';
import { Button } from '../ui/Button.tsx';
import { Field, Input, Select, Textarea } from '../ui/Field.tsx';
import { Row } from '../ui/Layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Segmented } from '../ui/Tabs.tsx';
import { toastError } from '../ui/Toast.tsx';
import styles from './Import.module.css';

const KINDS = ['paste', 'app', 'craft'] as const;
const APP_NAMES: Record<ImportApp, string> = {
  ...DIALECT_NAMES,
  'claude-desktop': 'Claude Desktop',
  'claude-code': DIALECT_NAMES.claude,
};
const EXAMPLE = '{\n  "mcpServers": {\n    "memory": { "command": "npx", "args": ["…"] }\n  }\n}';

interface Typed {
  kind: ImportOrigin['kind'];
  text: string;
  app?: ImportApp;
  folder: string;
}

interface OriginForm extends Typed {
  apps?: OutputOf<'import.apps'>;
  /** Absent until there is something to review. */
  origin?: ImportOrigin;
  change(patch: Partial<Typed>): void;
}

export function useOriginForm(): OriginForm {
  const [typed, setTyped] = useState<Typed>({ kind: 'paste', text: '', folder: '' });
  const { kind, text, folder } = typed;
  const apps = useQuery('import.apps', kind === 'app' ? {} : undefined).data;
  const app = typed.app ?? apps?.find(({ found }) => found)?.app;
  const origins: Record<Typed['kind'], ImportOrigin | undefined> = {
    paste: text.trim() ? { kind: 'paste', text } : undefined,
    app: app && { kind: 'app', app },
    craft: folder.trim() ? { kind: 'craft', folder } : undefined,
  };
  return {
    ...typed,
    app,
    apps,
    origin: origins[kind],
    change: (patch) => setTyped((now) => ({ ...now, ...patch })),
  };
}

export function OriginFields({
  form,
  error,
  onEdit,
}: {
  form: OriginForm;
  error?: Failure;
  onEdit: () => void;
}): ReactNode {
  const { t } = useTranslation('import');
  const { kind, apps, app } = form;
  const { pickFolder } = desktop;
  // Arrow keys move through the kinds, and must not lose the focus to the text box.
  const [switched, setSwitched] = useState(false);
  const causeOf = useCause();
  const cause = error && causeOf(error.message);
  const message = error?.details?.line ? t('atLine', { line: error.details.line, message: cause }) : cause;
  function change(patch: Partial<Typed>): void {
    if (patch.kind) setSwitched(true);
    form.change(patch);
    onEdit();
  }
  return (
    <>
      <Row>
        <Segmented
          label={t('from')}
          value={kind}
          options={KINDS.map((value) => ({ value, label: t(value) }))}
          onChange={(next) => change({ kind: next })}
        />
      </Row>
      {kind === 'paste' && (
        <Field label={t('pasteLabel')} hint={t('pasteHint')} error={message}>
          <Textarea
            mono
            autoFocus={!switched}
            className={styles.paste}
            placeholder={EXAMPLE}
            value={form.text}
            onChange={({ target }) => change({ text: target.value })}
          />
        </Field>
      )}
      {kind === 'app' && apps && !app && <Notice>{t('noApps')}</Notice>}
      {kind === 'app' && apps && app && (
        <Field label={t('appLabel')} hint={apps.find((each) => each.app === app)?.file} error={message}>
          <Select
            value={app}
            options={apps.map(({ app: value, found }) => ({
              value,
              label: found ? APP_NAMES[value] : t('notFound', { name: APP_NAMES[value] }),
              disabled: !found,
            }))}
            onChange={(next) => change({ app: next })}
          />
        </Field>
      )}
      {kind === 'craft' && (
        <Field label={t('craftLabel')} hint={t('craftHint')} error={message}>
          <Row>
            <Input
              mono
              placeholder="~/.craft-agent/workspaces/…"
              value={form.folder}
              onChange={({ target }) => change({ folder: target.value })}
            />
            {pickFolder && (
              <Button onClick={() => pickFolder().then((folder) => folder && change({ folder }), toastError)}>
                {t('browse')}
              </Button>
            )}
          </Row>
        </Field>
      )}
    </>
  );
}
