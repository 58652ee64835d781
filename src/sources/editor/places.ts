import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fileStamp } from '../../base/files.ts';
import type { Draft, EntryRef, LocationRef } from '../../contract/drafts.ts';
import { SourcebayError } from '../../contract/errors.ts';
import type { FileFormat } from '../../contract/presets.ts';
import type { CatalogLoader } from '../catalog-loader.ts';
import { entryVersion, fileEntries, serverTables } from '../declaration-file.ts';
import { entrySource, listedAsOff } from '../dialects/entry-source.ts';
import { configFile, folderSourceName, parseFolderSource, SOURCES_FOLDER } from '../folder-source.ts';
import { parseText } from '../formats/parse.ts';
import type { ParsedText } from '../formats/tree.ts';
import type { Source } from '../model.ts';
import type { PresetFile } from '../presets.ts';
import { readText, realPathInside } from '../project-files.ts';
import { readGuide } from '../source-folder.ts';
import { slugOf } from '../source.ts';
import { isTable, type Path, valueAt } from '../values.ts';
import { tidyDraft } from './draft-fields.ts';
import { entryShape } from './entry-shape.ts';
import { folderShape } from './folder-shape.ts';
import type { Existing, Shape } from './layout.ts';

/** One entry's place in one file, whether or not it is there yet. */
export interface Place extends EntryRef {
  root: string;
  format: FileFormat;
  shape: Shape;
  /** Absent for a folder source. */
  preset?: PresetFile;
  /** Undefined where the file does not exist. */
  text?: string;
  parsed: ParsedText;
  /** The entry's path in the file; empty for a folder source, which is the whole file. */
  path: Path;
}

export interface Opened extends Existing {
  shape: Shape;
  problem?: unknown;
}

export const entryAt = ({ parsed, path: entryPath }: Place): unknown => valueAt(parsed.value, entryPath);
export const folderOf = ({ root, file }: Place): string => realPathInside(root, path.dirname(file));

/** What the loader makes of `value` at this place. */
export function sourceAt({ name, scope, file, preset }: Place, value: unknown, document?: unknown): Source {
  if (preset) return entrySource(name, value, preset.dialect, { kind: 'declaration', file }, document);
  return parseFolderSource(value, path.basename(path.dirname(file)), scope);
}

export function openEntry(place: Place): Opened & { version: string; source?: Source } {
  const { name, shape, preset, parsed } = place;
  const value = entryAt(place);
  const guide = preset ? undefined : readGuide(folderOf(place));
  const off = preset && listedAsOff(name, parsed.value, preset.dialect);
  const draft: Draft = tidyDraft({ ...shape.read(name, value), guide, ...(off && { enabled: false }) });
  const opened = { value, draft, shape, version: entryVersion([value, guide]) };
  try {
    return { ...opened, broken: false, source: sourceAt(place, value, parsed.value) };
  } catch (problem) {
    return { ...opened, broken: true, problem };
  }
}

/** Says which file is at fault. */
function naming<Value>(file: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SourcebayError)) throw error;
    const line = error.details?.line;
    const { code, message } = error;
    const named = line ? `${file}, line ${String(line)}: ${message}` : `${file}: ${message}`;
    throw new SourcebayError(code, message.startsWith(file) ? message : named, { details: { file, line } });
  }
}

function readFile(
  root: string,
  file: string,
  format: FileFormat,
  unwritten?: string,
): Pick<Place, 'root' | 'file' | 'format' | 'text' | 'parsed'> {
  return naming(file, () => {
    const text = unwritten ?? readText(realPathInside(root, file));
    return { root, file, format, text, parsed: parseText(text ?? '', format) };
  });
}

/** Finds entries by reading their files afresh. Only the files that the loader reads can be named. */
export class Places {
  readonly #loader: CatalogLoader;

  constructor(loader: CatalogLoader) {
    this.#loader = loader;
  }

  rootOf(scope: LocationRef['scope']): string {
    const { workspace, dataFolder } = this.#loader.context();
    return scope === 'personal' ? dataFolder : workspace;
  }

  find({ scope, file, name }: EntryRef): Place | undefined {
    const folderName = new RegExp(`^${SOURCES_FOLDER}/(?!\\.\\.?/)([^/\\\\]+)/config\\.json$`).exec(
      file,
    )?.[1];
    const place =
      this.#presetsFor({ scope, file }).length > 0
        ? this.#inFile({ scope, file }, name)
        : folderName && this.#inFolder(scope, folderName, name);
    if (!place || entryAt(place) === undefined) return undefined;
    return place.preset || folderSourceName(place.parsed.value, folderName ?? '') === name
      ? place
      : undefined;
  }

  /** Where a source of this name is, or would be, in a location. `unwritten` stands for a declaration file's text. */
  target({ scope, file }: LocationRef, name: string, unwritten?: string): Place {
    if (file !== SOURCES_FOLDER) return this.#inFile({ scope, file }, name, unwritten);
    const declared = [
      ...this.#loader.declared().map((source) => ({ ...source, ...source.origin })),
      ...this.#loader.load().problems,
    ];
    const known = declared.find(
      (entry) => entry.scope === scope && entry.name === name && entry.file?.startsWith(`${file}/`),
    );
    const existing = known?.file && this.find({ scope, file: known.file, name });
    if (existing) return existing;
    const isTaken = (folderName: string): boolean =>
      !['absent', 'ENOTDIR'].includes(fileStamp(path.join(this.rootOf(scope), configFile(folderName))));
    let folderName = slugOf(name);
    for (let copy = 2; isTaken(folderName); copy += 1) folderName = `${slugOf(name)}-${copy}`;
    return this.#inFolder(scope, folderName, name);
  }

  #presetsFor({ scope, file }: LocationRef): PresetFile[] {
    return this.#loader.presetFiles().filter((preset) => scope === 'workspace' && preset.file === file);
  }

  #inFolder(scope: LocationRef['scope'], folderName: string, name: string): Place {
    return {
      ...readFile(this.rootOf(scope), configFile(folderName), 'json'),
      scope,
      name,
      shape: folderShape,
      path: [],
    };
  }

  #inFile({ scope, file }: LocationRef, name: string, unwritten?: string): Place {
    const presets = this.#presetsFor({ scope, file });
    const [first] = presets;
    if (!first)
      throw new SourcebayError(
        'INVALID_INPUT',
        `No enabled preset reads ${file}, so nothing declared there would load.`,
      );
    const read = readFile(this.rootOf(scope), file, first.format, unwritten);
    const place = (preset: PresetFile, entryPath: Path): Place => ({
      ...read,
      scope,
      name,
      preset,
      shape: entryShape(preset.dialect),
      path: entryPath,
    });
    for (const preset of presets) {
      const entry = naming(file, () => fileEntries(read.parsed, preset)).find(
        (candidate) => candidate.name === name,
      );
      if (entry) return place(preset, entry.path);
    }
    // A wrapper key added beside servers that stand at the top level would hide them.
    const topLevel = serverTables(read.parsed, first).find((table) => table.length === 0);
    const table = topLevel ?? first.serversPaths[0] ?? [];
    const blocked = table.some((_, depth) => {
      const value = valueAt(read.parsed.value, table.slice(0, depth + 1)) ?? {};
      return !isTable(value) && !isDeepStrictEqual(value, []);
    });
    if (blocked)
      throw new SourcebayError(
        'DECLARATION_INVALID',
        `${file} has something other than a table on the way to "${table.join('.')}".`,
      );
    return place(first, [...table, name]);
  }
}
