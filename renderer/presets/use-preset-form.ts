import { useEffect, useState } from 'react';
import type { Failure } from '../../src/contract/errors.ts';
import type { Preset, PresetFault, PresetForm } from '../../src/contract/presets.ts';
import { useAction, useQuery } from '../app/host-hooks.ts';
import { host } from '../bridge/index.ts';
import { discardDraft, isDirty, usePresetDraft } from './preset-draft.ts';

/** A list field holds its lines as they were typed. */
function tidy(preset: Preset): Preset {
  const filled = (lines?: string[]): string[] | undefined => {
    const kept = lines?.map((line) => line.trim()).filter(Boolean);
    return kept?.length ? kept : undefined;
  };
  return {
    ...preset,
    id: preset.id.trim(),
    files: filled(preset.files),
    serversPaths: filled(preset.serversPaths),
  };
}

interface PresetEditing {
  builtIn: Preset[];
  form?: PresetForm;
  faults: PresetFault[];
  state: 'clean' | 'dirty' | 'faulty' | 'saved';
  saving: boolean;
  failure?: Failure;
  change(patch: Partial<PresetForm>): void;
  save(): Promise<boolean>;
  /** Asks before it drops changes. */
  reload(): Promise<void>;
}

export function usePresetForm(): PresetEditing {
  const page = useQuery('presets.get', {}, ['workspace.changed']);
  const { draft } = usePresetDraft();
  const form = draft?.form ?? page.data?.form;
  const custom = form?.custom.map(tidy);
  const checked = useQuery('presets.validate', custom && { custom }).data;
  // The last answer stands until the next one, so that a message does not blink with each key.
  const [faults, setFaults] = useState<PresetFault[]>([]);
  if (checked && checked !== faults) setFaults(checked);
  const [saved, setSaved] = useState(false);
  const saving = useAction(async () => {
    if (!draft || !custom) return;
    const stored = await host.request('presets.save', {
      form: { ...draft.form, custom },
      revision: draft.revision,
    });
    usePresetDraft.setState((now) => ({
      draft: {
        form: now.draft && now.draft !== draft ? now.draft.form : stored.form,
        revision: stored.revision,
        base: stored.form,
      },
    }));
    setSaved(true);
    page.reload();
  });

  // With nothing to lose, the page follows the host again as soon as a newer answer comes.
  const revision = page.data?.revision;
  useEffect(() => {
    usePresetDraft.setState(({ draft: held }) => ({
      draft: isDirty(held) ? held : undefined,
    }));
  }, [revision]);

  return {
    builtIn: page.data?.builtIn ?? [],
    form,
    faults,
    state: faults.length > 0 ? 'faulty' : isDirty(draft) ? 'dirty' : saved ? 'saved' : 'clean',
    saving: saving.busy,
    failure: saving.failure ?? page.failure,
    change(patch) {
      const start = draft ?? (page.data && { ...page.data, base: page.data.form });
      if (start)
        usePresetDraft.setState({
          draft: { form: { ...start.form, ...patch }, revision: start.revision, base: start.base },
        });
    },
    save: saving.run,
    async reload() {
      if (!(await discardDraft())) return;
      setSaved(false);
      saving.clear();
      page.reload();
    },
  };
}
