import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ModelInfo } from '../../src/contract/models.ts';
import { Button } from '../ui/Button.tsx';
import { FieldGroup, Input, Select } from '../ui/Field.tsx';
import { matchesWords } from '../ui/matches-words.ts';
import { Checkbox } from '../ui/Toggle.tsx';
import styles from './Settings.module.css';

const MAX_SHOWN = 200;
const MIN_CONTEXT_WINDOW = 1000;

type OnChange = (models: ModelInfo[]) => void;

export function ModelChoices({
  offered,
  chosen,
  onChange,
}: {
  offered: ModelInfo[];
  chosen: ModelInfo[];
  onChange: OnChange;
}): ReactNode {
  const { t } = useTranslation('settings');
  const [filter, setFilter] = useState('');
  const typedId = filter.trim();
  const has = (models: ModelInfo[], id: string): boolean => models.some((model) => model.id === id);
  const all = [...chosen.filter(({ id }) => !has(offered, id)), ...offered];
  const shown = all.filter(({ id, name = '' }) => matchesWords(`${id} ${name}`, filter)).slice(0, MAX_SHOWN);

  function add(id: string): void {
    if (id && !has(chosen, id)) onChange([...chosen, offered.find((model) => model.id === id) ?? { id }]);
  }

  function addTyped(): void {
    add(typedId);
    setFilter('');
  }

  return (
    <FieldGroup
      label={t('provider.models')}
      hint={t(all.length > 0 ? 'provider.modelsHint' : 'provider.noListHint')}
    >
      <Input
        aria-label={t('provider.filter')}
        placeholder={t('provider.filter')}
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          event.preventDefault();
          if (shown.length === 0 || has(all, typedId)) addTyped();
        }}
      />
      <div className={styles.models}>
        {shown.map(({ id, name }) => (
          <Checkbox
            key={id}
            label={name ?? id}
            checked={has(chosen, id)}
            onChange={(on) => (on ? add(id) : onChange(chosen.filter((model) => model.id !== id)))}
          />
        ))}
        {typedId && !has(all, typedId) && (
          <Button size="sm" icon={Plus} onClick={addTyped}>
            {t('provider.addId', { id: typedId })}
          </Button>
        )}
      </div>
    </FieldGroup>
  );
}

/** For models that Sourcebay knows nothing about, such as local ones. */
export function ModelAbilities({ models, onChange }: { models: ModelInfo[]; onChange: OnChange }): ReactNode {
  const { t } = useTranslation(['settings', 'common']);
  return models.map((model, index) => {
    const tooSmall = (model.contextWindow ?? Infinity) < MIN_CONTEXT_WINDOW;
    const update = (change: Partial<ModelInfo>): void =>
      onChange(models.with(index, { ...model, ...change }));
    return (
      <FieldGroup
        key={model.id}
        label={model.name ?? model.id}
        error={tooSmall ? t('common:form.minimum', { limit: MIN_CONTEXT_WINDOW }) : undefined}
      >
        <div className={styles.abilities}>
          <Input
            type="number"
            min={MIN_CONTEXT_WINDOW}
            aria-label={t('provider.contextWindow', { id: model.id })}
            placeholder={t('provider.tokens')}
            value={model.contextWindow ?? ''}
            onChange={(event) => update({ contextWindow: event.target.valueAsNumber || undefined })}
          />
          {(['images', 'reasoning'] as const).map((ability) => (
            <Select
              key={ability}
              aria-label={t(`provider.${ability}`)}
              value={model[ability] === undefined ? 'auto' : model[ability] ? 'yes' : 'no'}
              options={(['auto', 'yes', 'no'] as const).map((value) => ({
                value,
                label: t(`provider.${value}`, { ability: t(`provider.${ability}`) }),
              }))}
              onChange={(value) => update({ [ability]: value === 'auto' ? undefined : value === 'yes' })}
            />
          ))}
        </div>
      </FieldGroup>
    );
  });
}
