import { valueIn, type Entries, type VaultEntry } from '../vault/entries.ts';
import { jsonObjectIn } from './exchange.ts';
import { ownerKey, type Owner } from './target.ts';

export interface CredentialChange extends Owner {
  /** It was signed out, or signed in anew: connections made as the earlier account must end. */
  accountEnded: boolean;
}

function endsAccount({ kind, name, value }: VaultEntry, next: string | undefined): boolean {
  if (kind !== 'secret' || name !== 'credential') return false;
  return next === undefined || jsonObjectIn(value)?.id !== jsonObjectIn(next)?.id;
}

export function changesBetween(before: Entries, after: Entries): CredentialChange[] {
  const changes = new Map<string, CredentialChange>();
  for (const entry of [...before.values(), ...after.values()]) {
    const { workspace, source } = entry;
    // Note of a missing scope is no reason to try again.
    if (entry.kind === 'secret' && entry.name === 'step-up') continue;
    const next = valueIn(after, entry);
    if (source === undefined || valueIn(before, entry) === next) continue;
    const accountEnded = changes.get(ownerKey(entry))?.accountEnded || endsAccount(entry, next);
    changes.set(ownerKey(entry), { workspace, source, accountEnded });
  }
  return [...changes.values()];
}
