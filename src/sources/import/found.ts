import { looksSecret } from '../../base/redaction.ts';
import type { Draft } from '../../contract/drafts.ts';
import { messageOf } from '../../contract/errors.ts';
import { fileEntries, type FileLayout } from '../declaration-file.ts';
import { entrySource, listedAsOff } from '../dialects/entry-source.ts';
import type { Save } from '../editor/declaration-editor.ts';
import { entryShape } from '../editor/entry-shape.ts';
import type { VaultedSecret } from '../editor/vaulting.ts';
import type { ParsedText } from '../formats/tree.ts';
import { MOST_SOURCES, tooManySources } from '../reading.ts';
import { type Path, valueAt, withValue } from '../values.ts';

/** A source outside the workspace, with nothing masked. */
export interface Found {
  draft: Draft;
  imported?: Save['imported'];
  /** Secrets that the draft has no field for. */
  secrets?: VaultedSecret[];
  /** Keys that are left behind, wherever it goes. */
  dropped?: string[];
  /** Parts of a curl line's sign-in that the source will not send. */
  unsent?: string[];
  problem?: string;
}

const NO_LITERAL = /^$|\$\{|\{env:|^\$[A-Z_][A-Z\d_]*$/;

/** Takes a literal OAuth client secret out of an entry. */
export function withoutClientSecret(
  entry: unknown,
  paths: Path[],
): { value: unknown; secrets: VaultedSecret[] } {
  const path = paths.find((candidate) => !NO_LITERAL.test(String(valueAt(entry, candidate) ?? '')));
  if (!path) return { value: entry, secrets: [] };
  const secret = {
    kind: 'client',
    name: 'clientSecret',
    value: String(valueAt(entry, path)),
    label: path.at(-1) ?? '',
  } as const;
  return { value: withValue(entry, path, undefined), secrets: [secret] };
}

export function foundInFile(parsed: ParsedText, preset: FileLayout): Found[] {
  const { dialect } = preset;
  const shape = entryShape(dialect);
  const entries = fileEntries(parsed, preset);
  if (entries.length > MOST_SOURCES) throw tooManySources();
  return entries.map(({ name, value: declared }) => {
    const off = listedAsOff(name, parsed.value, dialect);
    const draft = { ...shape.read(name, declared), ...(off && { enabled: false }) };
    try {
      const { unsupported } = entrySource('imported', declared, dialect, { kind: 'declaration', file: '' });
      const { value: cleared, secrets } = withoutClientSecret(declared, dialect.spellings.clientSecret ?? []);
      const dropped = unsupported.filter(
        (key) => looksSecret(key) && typeof valueAt(cleared, key.split('.')) === 'string',
      );
      const value = dropped.reduce((entry, key) => withValue(entry, key.split('.'), undefined), cleared);
      // As `broken`, it is written out in full, with whatever the target's owner needs.
      return { draft, imported: { value, draft, shape, broken: true }, secrets, dropped };
    } catch (error) {
      return { draft, problem: messageOf(error) };
    }
  });
}
