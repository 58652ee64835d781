import { UriTemplate } from '@modelcontextprotocol/sdk/shared/uriTemplate.js';
import { type ReactNode, useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import type { PromptView } from '../../../src/contract/server-features.ts';
import { useAction } from '../../app/host-hooks.ts';
import { useSession } from '../../app/navigation.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Row, Spacer } from '../../ui/Layout.tsx';
import { FailureNotice } from '../../ui/Notice.tsx';
import { SchemaForm } from '../../ui/SchemaForm.tsx';
import { type Entry, insertPrompt, insertResource, titleOf } from './insert-entry.ts';

/** A template that cannot be parsed has none, and inserting it then says why. */
function variablesOf(template: string): PromptView['arguments'] {
  try {
    return new UriTemplate(template).variableNames.map((name) => ({
      name,
      required: template.includes(`{${name}}`),
    }));
  } catch {
    return [];
  }
}

function schemaOf(entry: Entry): Record<string, unknown> {
  const inputs = 'uri' in entry ? variablesOf(entry.uri) : entry.arguments;
  return {
    properties: Object.fromEntries(
      inputs.map(({ name, description }) => [name, { type: 'string', description }]),
    ),
    required: inputs.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** Asks for a prompt's arguments, or the variables of a resource template. */
export default function ArgumentsDialog({
  entry,
  draftKey,
  onClose,
}: {
  entry: Entry;
  draftKey: string;
  onClose: () => void;
}): ReactNode {
  const { t } = useTranslation(['chat', 'common']);
  const session = useSession();
  const schema = useMemo(() => schemaOf(entry), [entry]);
  const insert = useAction(async (values: Record<string, string>) => {
    if ('uri' in entry) insertResource(draftKey, entry, new UriTemplate(entry.uri).expand(values));
    else await insertPrompt(draftKey, session, entry, values);
    onClose();
  });
  return (
    <Dialog size="sm" title={titleOf(entry)} description={entry.description} onClose={onClose} holdsDraft>
      <SchemaForm schema={schema} onSubmit={(values) => insert.run(values as Record<string, string>)}>
        <FailureNotice failure={insert.failure} />
        <Row>
          <Spacer />
          <Button onClick={onClose}>{t('common:cancel')}</Button>
          <Button variant="primary" type="submit" busy={insert.busy}>
            {t('suggest.insert')}
          </Button>
        </Row>
      </SchemaForm>
    </Dialog>
  );
}
