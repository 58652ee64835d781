import { useState } from 'react';
import { WORKSPACE_FILES } from '../../../src/contract/attachments.ts';
import type { Failure } from '../../../src/contract/errors.ts';
import { useQuery } from '../../app/host-hooks.ts';
import { useSession } from '../../app/navigation.ts';
import { matchesWords } from '../../ui/matches-words.ts';
import { type Entry, titleOf } from './insert-entry.ts';
import type { Mention } from './mention.ts';

const MAX_SHOWN = 50;

export interface Matches {
  entries: Entry[];
  loading: boolean;
  failure?: Failure;
  silentSources: { source: string; error: Failure }[];
}

/** Files come first, since a source may take seconds to list what it has, and must not move them when it does. */
export function useMatches(mention?: Mention): Matches {
  const session = useSession();
  const { trigger, query = '' } = mention ?? {};
  const files = useQuery(
    'chat.findFiles',
    trigger === '@' ? { workspace: session.workspace, query } : undefined,
  );
  const resources = useQuery('resources.list', trigger === '@' ? session : undefined);
  const prompts = useQuery('prompts.list', trigger === '/' ? session : undefined);
  const { data, loading, failure } = trigger === '@' ? resources : prompts;

  // Until the host has answered for the latest key, the answer before is narrowed down.
  const [lastFound, setLastFound] = useState<string[]>([]);
  if (files.data && files.data !== lastFound) setLastFound(files.data);
  const paths = files.loading ? lastFound.filter((path) => matchesWords(path, query)) : (files.data ?? []);

  const offered = (resources.data?.resources ?? prompts.data?.prompts ?? []).filter((entry) =>
    matchesWords(`${entry.source} ${entry.name} ${titleOf(entry)}`, query),
  );
  return {
    entries: [
      ...paths.map((path) => ({ source: WORKSPACE_FILES, name: path, uri: path, template: false })),
      ...offered.slice(0, MAX_SHOWN),
    ],
    loading: loading || files.loading,
    failure: failure ?? files.failure,
    silentSources: data?.failures ?? [],
  };
}
