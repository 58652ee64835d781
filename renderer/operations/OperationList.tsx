import { useMemo, useState, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Draft } from '../../src/contract/drafts.ts';
import type { OperationView } from '../../src/contract/operations.ts';
import { NoMatch } from '../chip/FilterInput.tsx';
import { VirtualList } from '../chip/VirtualList.tsx';
import { Button } from '../ui/Button.tsx';
import { Input } from '../ui/Field.tsx';
import { matchesWords } from '../ui/matches-words.ts';
import { Checkbox } from '../ui/Toggle.tsx';
import styles from './Operations.module.css';

const keyOf = ({ id }: OperationView): string => id;

interface OperationListProps {
  operations: OperationView[];
  draft: Pick<Draft, 'operations' | 'readOperations'>;
  onChange: (patch: Partial<Draft>) => void;
}

function matching(operations: OperationView[], filter: string): OperationView[] {
  return operations.filter(({ id, method, path, summary = '', tag = '' }) =>
    matchesWords(`${id} ${method} ${path} ${summary} ${tag}`, filter),
  );
}

export function OperationList({ operations, draft, onChange }: OperationListProps): ReactNode {
  const { t } = useTranslation('operations');
  const [filter, setFilter] = useState('');
  const shown = useMemo(() => matching(operations, filter), [operations, filter]);

  const ids = operations.map(({ id }) => id);
  const offered = new Set(draft.operations ?? ids);
  const marked = new Set(draft.readOperations);
  const isRead = ({ id, reads }: OperationView): boolean => reads || marked.has(id);

  function edited(
    set: Set<string>,
    changed: OperationView[],
    include: (operation: OperationView) => boolean,
  ): string[] {
    const decided = new Map(changed.map((operation) => [operation.id, include(operation)]));
    return ids.filter((id) => decided.get(id) ?? set.has(id));
  }

  function offer(changed: OperationView[], include: (operation: OperationView) => boolean): void {
    const list = edited(offered, changed, include);
    // With no list, operations that the description gains later are offered too.
    onChange({ operations: list.length === ids.length ? undefined : list });
  }

  return (
    <section className={styles.picker} aria-label={t('list')}>
      <div className={styles.bar}>
        <Input
          type="search"
          value={filter}
          aria-label={t('filter')}
          placeholder={t('filter')}
          onChange={({ target }) => setFilter(target.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      </div>
      <div className={styles.bar}>
        <Checkbox
          label={t(filter ? 'offerMatches' : 'offerAll')}
          checked={shown.length > 0 && shown.every(({ id }) => offered.has(id))}
          onChange={(all) => offer(shown, () => all)}
        />
        <Button size="sm" variant="ghost" onClick={() => offer(shown, isRead)}>
          {t('onlyReads')}
        </Button>
        <span className={styles.count} role="status">
          {t('offered', { chosen: offered.size, total: ids.length })}
        </span>
      </div>
      {shown.length === 0 && <NoMatch filter={filter} />}
      <VirtualList label={t('list')} className={styles.scroller} items={shown} keyOf={keyOf} itemHeight={44}>
        {(operation) => {
          const { id, method, path, summary, reads } = operation;
          return (
            <div className={styles.row}>
              <Checkbox
                hideLabel
                label={t('offer', { id })}
                checked={offered.has(id)}
                onChange={(on) => offer([operation], () => on)}
              />
              <span
                className={styles.method}
                data-tone={method === 'DELETE' ? 'red' : reads ? 'green' : 'amber'}
              >
                {method}
              </span>
              <span className={styles.about} title={`${id}\n${path}`}>
                <span className="truncate">{summary ?? id}</span>
                <code className="truncate">{path}</code>
              </span>
              <span className={styles.read}>
                <span aria-hidden>{t('read')}</span>
                <Checkbox
                  hideLabel
                  label={t('markRead', { id })}
                  checked={isRead(operation)}
                  disabled={reads}
                  onChange={(on) => onChange({ readOperations: edited(marked, [operation], () => on) })}
                />
              </span>
            </div>
          );
        }}
      </VirtualList>
      <p className={styles.note}>{t('readHint')}</p>
    </section>
  );
}
