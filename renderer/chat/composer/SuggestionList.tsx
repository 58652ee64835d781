import { clsx } from 'clsx';
import { Box, FileText, SquareSlash } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { WORKSPACE_FILES } from '../../../src/contract/attachments.ts';
import { useCause } from '../../i18n/use-cause.ts';
import { ItemContent } from '../../ui/Menu.tsx';
import { FailureNotice } from '../../ui/Notice.tsx';
import overlay from '../../ui/Overlay.module.css';
import styles from './Composer.module.css';
import { type Entry, titleOf } from './insert-entry.ts';
import type { Suggestions } from './use-suggestions.ts';

const reveal = (option: HTMLElement | null): void => void option?.scrollIntoView({ block: 'nearest' });

function Suggestion({ entry }: { entry: Entry }): ReactNode {
  if ('uri' in entry && entry.source === WORKSPACE_FILES) {
    const cut = entry.uri.lastIndexOf('/') + 1;
    return (
      <ItemContent icon={FileText}>
        {entry.uri.slice(cut)} <small className={styles.folder}>{entry.uri.slice(0, cut)}</small>
      </ItemContent>
    );
  }
  return (
    <ItemContent
      icon={'uri' in entry ? Box : SquareSlash}
      description={entry.description}
      hint={entry.source}
    >
      {titleOf(entry)}
    </ItemContent>
  );
}

export function SuggestionList({ suggestions }: { suggestions: Suggestions }): ReactNode {
  const { t } = useTranslation(['chat', 'common']);
  const { listId, trigger, entries, active, loading, failure, silentSources, pick } = suggestions;
  const causeOf = useCause();
  if (!trigger) return null;
  const forResources = trigger === '@';
  return (
    // Pressing it must leave the focus in the message.
    <div
      className={clsx(overlay.floating, styles.suggestions)}
      onMouseDown={(event) => event.preventDefault()}
    >
      {entries.length > 0 ? (
        <div
          id={listId}
          className={styles.options}
          role="listbox"
          aria-label={t(forResources ? 'suggest.resources' : 'suggest.prompts')}
          tabIndex={0}
        >
          {entries.map((entry, index) => (
            <div
              key={index}
              id={`${listId}-${index}`}
              ref={index === active ? reveal : undefined}
              className={overlay.item}
              role="option"
              aria-selected={index === active}
              onClick={() => pick(entry)}
            >
              <Suggestion entry={entry} />
            </div>
          ))}
        </div>
      ) : (
        !failure && (
          <p role="status">
            {t(loading ? 'common:loading' : forResources ? 'suggest.noResources' : 'suggest.noPrompts')}
          </p>
        )
      )}
      <FailureNotice failure={failure} />
      {silentSources.map(({ source, error }) => (
        <p key={source}>{t('suggest.failed', { source, message: causeOf(error.message) })}</p>
      ))}
    </div>
  );
}
