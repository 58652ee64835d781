import { useTranslation } from 'react-i18next';
import { ALL_FIELDS } from '../../src/contract/draft-fields.ts';
import type { DraftField } from '../../src/contract/drafts.ts';

/** Lists fields by their labels in the form. A key that the form does not know keeps its name. */
export function useFieldNames(): (fields: string[]) => string {
  const { t, i18n } = useTranslation('manage');
  const labels: Partial<Record<string, string>> = t('field', { returnObjects: true });
  return (fields) =>
    fields
      .map((field) => `“${(ALL_FIELDS.includes(field as DraftField) && labels[field]) || field}”`)
      .join(i18n.language === 'zh' ? '、' : ', ');
}
