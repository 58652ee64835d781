import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { LocationRef } from '../../contract/drafts.ts';
import { fileEntries } from '../declaration-file.ts';
import { invalid } from '../invalid.ts';
import type { Source } from '../model.ts';
import { LARGEST_FILE, readBytes } from '../project-files.ts';
import { MOST_SOURCES, tooManySources } from '../reading.ts';
import { GUIDE_FILE, iconFile, LARGEST_GUIDE, readGuide } from '../source-folder.ts';
import { valueAt } from '../values.ts';
import type { Composed } from './compose.ts';
import { findWayBack, type WayBack, wayBackTo } from './editor-memory.ts';
import type { FileWrite } from './file-writes.ts';
import { entryAt, folderOf, type Place, sourceAt } from './places.ts';
import { applySplices } from './text/lines.ts';
import { TextEditor } from './text/text-editor.ts';

/** The file contents that a change comes to, worked out before anything is written. */
export class Plan {
  dropsComments = false;
  /** How to leave the file as it was, should the added server be removed again. */
  wayBack?: WayBack;
  /** The way back that a removal has used up. */
  followed?: WayBack;
  readonly #writes: FileWrite[] = [];

  get writes(): FileWrite[] {
    return this.#writes.filter(({ before, after }) => !isDeepStrictEqual(before, after));
  }

  /** Writes the entry, in the place of `renamed` if that is given, and gives what the loader will make of it. */
  put(place: Place, { value, guide }: Composed, renamed?: Place): Source {
    const editor = new TextEditor(place.text ?? '', place.format);
    if (renamed && place.preset && renamed.name !== place.name) {
      const replaced = entryAt(place) !== undefined && place.path;
      if (replaced) editor.set(replaced, undefined);
      editor.rename(renamed.path, place.name);
    }
    const entryPath = renamed && place.preset ? [...renamed.path.slice(0, -1), place.name] : place.path;
    editor.set(entryPath, value);
    if (Buffer.byteLength(editor.text) > LARGEST_FILE)
      throw invalid(`${place.file} would be larger than 4 MiB.`);
    this.dropsComments ||= editor.dropsComments;
    this.#writes.push({ ...this.#fileOf(place), before: place.text, after: editor.text });

    const source = sourceAt(place, valueAt(editor.parsed.value, entryPath), editor.parsed.value);
    if (!place.preset) {
      this.#putGuide(place, guide);
      return source;
    }
    const entries = fileEntries(editor.parsed, place.preset);
    if (entries.length > MOST_SOURCES) throw tooManySources();
    if (!entries.some(({ name }) => name === place.name)) {
      throw invalid(`${place.file} would not be read as declaring this name. Choose another.`, {
        field: 'name',
      });
    }
    if (!renamed && entryAt(place) === undefined) {
      const emptied = editor.set(entryPath, undefined).text;
      this.wayBack = wayBackTo(place.file, place.text, emptied);
    }
    return source;
  }

  /** A folder source loses its config, guide and icon. Whatever else its folder holds stays. */
  remove(place: Place, waysBack: WayBack[]): void {
    if (place.preset) {
      const editor = new TextEditor(place.text ?? '', place.format).set(place.path, undefined);
      this.dropsComments ||= editor.dropsComments;
      const way = (this.followed = findWayBack(waysBack, place.file, editor.text));
      const after = way ? way.splice && applySplices(editor.text, [way.splice]) : editor.text;
      this.#writes.push({ ...this.#fileOf(place), before: place.text, after });
      return;
    }
    this.#writes.push({ ...this.#fileOf(place), before: place.text, after: undefined });
    this.#putGuide(place, undefined);
    const icon = iconFile(folderOf(place));
    if (icon)
      this.#writes.push({
        ...this.#beside(place, path.basename(icon)),
        before: readBytes(icon),
        after: undefined,
      });
  }

  /** Takes on a plan that was made for the files as this one leaves them. */
  extend(next: Plan): void {
    this.wayBack ??= next.wayBack;
    for (const write of next.writes) {
      const earlier = this.#writeTo(write);
      if (earlier) earlier.after = write.after;
      else this.#writes.push(write);
    }
  }

  /** What it would write to a declaration file. */
  textOf(location: LocationRef): string | undefined {
    return this.#writeTo(location)?.after?.toString();
  }

  copyIcon(fromFolder: string, to: Place): void {
    const icon = iconFile(fromFolder);
    if (!icon || iconFile(folderOf(to))) return;
    this.#writes.push({
      ...this.#beside(to, path.basename(icon)),
      before: undefined,
      after: readBytes(icon),
    });
  }

  #writeTo(location: LocationRef): FileWrite | undefined {
    return this.#writes.find(({ scope, file }) => scope === location.scope && file === location.file);
  }

  #putGuide(place: Place, guide: string | undefined): void {
    if (Buffer.byteLength(guide ?? '') > LARGEST_GUIDE)
      throw invalid('A guide can be at most 1 MiB.', { field: 'guide' });
    const before = readGuide(folderOf(place));
    // A text box gives plain line feeds, whatever the file has.
    const after = before?.includes('\r\n') ? guide?.replace(/\r?\n/g, '\r\n') : guide;
    this.#writes.push({
      ...this.#beside(place, GUIDE_FILE),
      before,
      after: guide === before ? before : after,
    });
  }

  #fileOf({ scope, root, file, format }: Place): Omit<FileWrite, 'before' | 'after'> {
    return { scope, root, file, format };
  }

  #beside({ scope, root, file }: Place, name: string): Omit<FileWrite, 'before' | 'after'> {
    return { scope, root, file: path.posix.join(path.posix.dirname(file), name) };
  }
}
