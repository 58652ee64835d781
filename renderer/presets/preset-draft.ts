import i18next from 'i18next';
import { create } from 'zustand';
import type { DraftQuestion } from '../../src/contract/desktop.ts';
import type { PresetForm } from '../../src/contract/presets.ts';
import { openSettings, useNavigation } from '../app/navigation.ts';
import { guardDraft } from '../manage/guard-draft.ts';
import { confirm } from '../ui/Confirm.tsx';

interface PresetDraft {
  form: PresetForm;
  /** The saved settings that it began from, and their revision. */
  base: PresetForm;
  revision: string;
}

/** Outside the page, so that it is still there when the user is asked about leaving it. */
export const usePresetDraft = create<{ draft?: PresetDraft }>(() => ({}));

export const isDirty = (draft?: PresetDraft): boolean =>
  JSON.stringify(draft?.form) !== JSON.stringify(draft?.base);

const question = (): DraftQuestion => ({
  title: i18next.t('manage:discard.title'),
  description: i18next.t('presets:notSaved'),
  confirmLabel: i18next.t('manage:discard.confirm'),
  cancelLabel: i18next.t('manage:discard.cancel'),
});

/** False if there are changes and the user keeps them. */
export async function discardDraft(): Promise<boolean> {
  if (isDirty(usePresetDraft.getState().draft) && !(await confirm({ ...question(), danger: true })))
    return false;
  usePresetDraft.setState({ draft: undefined });
  return true;
}

usePresetDraft.subscribe(({ draft }) => guardDraft('presets', isDirty(draft) ? question() : undefined));

// Someone who takes a folder's trust away and leaves must not believe that it is gone.
useNavigation.subscribe(async (now, before) => {
  const left = before.settings === 'presets' && now.settings !== 'presets';
  if (left && !(await discardDraft())) openSettings('presets');
});
