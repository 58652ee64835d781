import { type ComponentProps, type RefObject, useId, useState } from 'react';
import { flushSync } from 'react-dom';
import { useSession } from '../../app/navigation.ts';
import { toastError } from '../../ui/Toast.tsx';
import { updateDraft, useDraft } from './drafts.ts';
import { type Entry, insertPrompt, insertResource, titleOf } from './insert-entry.ts';
import { type Mention, mentionAt } from './mention.ts';
import { type Matches, useMatches } from './use-matches.ts';

export interface Suggestions extends Matches {
  listId: string;
  trigger?: Mention['trigger'];
  active: number;
  /** An entry that needs values before it can be inserted. */
  asking?: Entry;
  stopAsking: () => void;
  pick: (entry: Entry) => void;
  /** Looks at what was just typed. */
  follow: () => void;
  /** Types the trigger for the user. */
  begin: (trigger: Mention['trigger']) => void;
  /** True if the key was meant for the list. */
  handleKey: (key: string) => boolean;
  inputProps: ComponentProps<'textarea'>;
}

/** Offers files and resources after `@`, and prompts after `/`. */
export function useSuggestions(draftKey: string, input: RefObject<HTMLTextAreaElement | null>): Suggestions {
  const session = useSession();
  const { text } = useDraft(draftKey);
  const listId = useId();
  const [mention, setMention] = useState<Mention>();
  const [chosen, setChosen] = useState(0);
  const [asking, setAsking] = useState<Entry>();
  const matches = useMatches(mention);
  const { entries, loading } = matches;
  // A slower answer may shorten the list.
  const active = Math.min(chosen, entries.length - 1);
  const close = (): void => setMention(undefined);

  function follow(): void {
    if (input.current) setMention(mentionAt(input.current.value, input.current.selectionStart));
    setChosen(0);
  }

  function write(before: string, after: string): void {
    flushSync(() => updateDraft(draftKey, { text: before + after }));
    input.current?.focus();
    input.current?.setSelectionRange(before.length, before.length);
  }

  function begin(trigger: Mention['trigger']): void {
    if (trigger === '/') write('/', text && ` ${text}`);
    else write(`${text}${/\S$/.test(text) ? ' ' : ''}@`, '');
    follow();
  }

  function pick(entry: Entry): void {
    if (!mention) return;
    const asks = 'uri' in entry ? entry.template : entry.arguments.length > 0;
    // The name stays where it was typed, so that the sentence still says which one it means.
    const name = 'uri' in entry && !asks ? `@${titleOf(entry)} ` : '';
    write(text.slice(0, mention.start) + name, text.slice(mention.end).replace(/^ /, ''));
    close();
    if (asks) setAsking(entry);
    else if ('uri' in entry) insertResource(draftKey, entry);
    else insertPrompt(draftKey, session, entry).catch(toastError);
  }

  function handleKey(key: string): boolean {
    if (!mention) return false;
    const entry = entries[active];
    const accepts = key === 'Enter' || key === 'Tab';
    if (key === 'Escape') close();
    else if (entry && accepts) pick(entry);
    else if (entry && key === 'ArrowDown') setChosen((active + 1) % entries.length);
    else if (entry && key === 'ArrowUp') setChosen((active + entries.length - 1) % entries.length);
    else if (!(loading && key === 'Enter')) {
      if (accepts || /^(Arrow|Home|End)/.test(key)) close();
      return false;
    }
    return true;
  }

  return {
    listId,
    trigger: mention?.trigger,
    ...matches,
    active,
    asking,
    stopAsking: () => setAsking(undefined),
    pick,
    follow,
    begin,
    handleKey,
    inputProps: {
      onBlur: close,
      onClick: close,
      'aria-autocomplete': 'list',
      ...(entries.length > 0 && { 'aria-controls': listId, 'aria-activedescendant': `${listId}-${active}` }),
    },
  };
}
