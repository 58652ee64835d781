import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { withLock } from '../../base/lock.ts';
import type {
  Location,
  OpenedDraft,
  Preview,
  RemoveRequest,
  SaveRequest,
} from '../../contract/declarations.ts';
import type { EntryRef, LocationRef } from '../../contract/drafts.ts';
import { type Failure, SourcebayError, toFailure } from '../../contract/errors.ts';
import type { CatalogLoader } from '../catalog-loader.ts';
import { SOURCES_FOLDER } from '../folder-source.ts';
import type { Source } from '../model.ts';
import { MOST_SOURCES, tooManySources } from '../reading.ts';
import { meaningOf } from '../twins.ts';
import { compose } from './compose.ts';
import { descriptionPath } from './description-path.ts';
import { type EditorMemory, openEditorMemory } from './editor-memory.ts';
import { checkWritable, type FileWrite, writeFiles } from './file-writes.ts';
import { listLocations } from './locations.ts';
import { maskDraft } from './masking.ts';
import { entryAt, folderOf, type Opened, openEntry, type Place, Places, sourceAt } from './places.ts';
import { Plan } from './plan.ts';
import { diffOf } from './preview.ts';
import { holdsSecret, type VaultedSecret } from './vaulting.ts';

const MOST_WAYS_BACK = 20;

export interface Save extends Omit<SaveRequest, 'workspace'> {
  /** An entry from outside the workspace that the draft was read from, with its folder if it has one. */
  imported?: Opened & { folder?: string };
  /** Secrets that came with it, besides those of its rows. */
  secrets?: VaultedSecret[];
  /** Secrets inside its command, arguments and address go to the vault, as they always do for a folder source. */
  vaultInline?: boolean;
  /** The fingerprint that a person approved. Anything else is refused. */
  approved?: string;
}

export interface Saved {
  entry: EntryRef;
  source: Source;
  /** The source that it takes the place of, after an edit or a move. */
  previous?: Source;
  secrets: VaultedSecret[];
  files: FileWrite[];
}

interface SavePlan extends Omit<Saved, 'files'> {
  plan: Plan;
  unexpressed: string[];
  replaces: boolean;
}

type StoreSecrets = (source: Source, secrets: VaultedSecret[]) => Promise<void>;

/** Entries that are planned, and not yet written. */
interface Batch {
  plan: Plan;
  names: string[];
}

const locationOf = ({ scope, file, preset }: Place): LocationRef => ({
  scope,
  file: preset ? file : SOURCES_FOLDER,
});
const sameFile = (left: LocationRef, right: Partial<LocationRef>): boolean =>
  left.scope === right.scope && left.file === right.file;

/** The folder of the source that a draft was read from, if it has one. */
const folderBehind = (
  opened: { place: Place } | undefined,
  imported: Save['imported'],
): string | undefined => (opened && !opened.place.preset ? folderOf(opened.place) : imported?.folder);

/** Reads entries as drafts and writes them back, changing no more of a file than it must. */
export class DeclarationEditor {
  readonly #loader: CatalogLoader;
  readonly #places: Places;
  readonly #memory: EditorMemory;

  constructor(loader: CatalogLoader) {
    const { dataFolder, workspace } = loader.context();
    this.#loader = loader;
    this.#places = new Places(loader);
    this.#memory = openEditorMemory(dataFolder, workspace);
  }

  locations(): Location[] {
    return listLocations(this.#loader, this.#memory.read().lastLocation);
  }

  read({ scope, file, name }: EntryRef): OpenedDraft {
    const { place, draft, version, problem, value } = this.#open({ scope, file, name });
    return {
      draft: maskDraft(draft),
      location: locationOf(place),
      original: { scope, file, name, version },
      ...(problem !== undefined && { problem: toFailure(problem) }),
      otherKeys: place.shape.otherKeys(value),
    };
  }

  /** The source that a draft would be, with its typed and kept secrets in place. Nothing is written. */
  sourceOf({ draft, location, original, imported }: Save): Source {
    const name = draft.name.trim() || 'unsaved';
    const opened = original && this.#open(original);
    const inPlace = opened && sameFile(locationOf(opened.place), location);
    const place = inPlace ? { ...opened.place, name } : this.#places.target(location, name);
    const openapi = descriptionPath(draft, place, inPlace ? undefined : folderBehind(opened, imported));
    const { value } = compose({ ...draft, name, openapi }, place.shape, {
      original: opened ?? imported,
      inPlace,
      keepSecrets: true,
    });
    return sourceAt(place, value, place.parsed.value);
  }

  /** `fingerprint` is that of the source as it would be saved. */
  preview(request: Save): Preview & { fingerprint: string } {
    const { plan, source, unexpressed, replaces, secrets } = this.#planSave(request);
    const rows = [...(request.draft.env ?? []), ...(request.draft.headers ?? [])];
    const typed = rows.flatMap((row) => (row.value === undefined || holdsSecret(row) ? [] : [row.value]));
    return {
      ...this.#describe(plan, typed),
      fingerprint: source.fingerprint,
      unexpressed,
      replaces,
      vaulted: secrets.map(({ label }) => label),
    };
  }

  /** `store` puts the secrets in the vault. It runs first, so that no file loses a value that is kept nowhere else. */
  save(request: Save, store?: StoreSecrets): Promise<Saved> {
    return this.#locked(async () => {
      const planned = this.#planSave(request);
      await prepare(planned, request, store);
      const { plan, entry, source, previous, secrets } = planned;
      return { entry, source, previous, secrets, files: await this.#commit(plan, request.location) };
    });
  }

  /** Adds new entries to one declaration file with one write. Gives the refusals, which stop no other entry. */
  addAll(requests: Save[], store: StoreSecrets): Promise<Map<Save, Failure>> {
    return this.#locked(async () => {
      const refusals = new Map<Save, Failure>();
      const batch: Batch = { plan: new Plan(), names: [] };
      for (const request of requests) {
        try {
          const planned = this.#planSave(request, batch);
          await prepare(planned, request, store);
          batch.plan.extend(planned.plan);
          batch.names.push(planned.source.name);
        } catch (error) {
          refusals.set(request, toFailure(error));
        }
      }
      await this.#commit(batch.plan, requests[0]?.location);
      return refusals;
    });
  }

  previewRemove(entry: RemoveRequest['entry']): Preview {
    return { ...this.#describe(this.#planRemove(entry).plan), unexpressed: [], replaces: false, vaulted: [] };
  }

  remove({
    entry,
    allowLossy,
  }: Omit<RemoveRequest, 'workspace'>): Promise<{ source?: Source; files: FileWrite[] }> {
    return this.#locked(async () => {
      const { plan, source } = this.#planRemove(entry);
      confirmLoss(plan, [], allowLossy);
      return { source, files: await this.#commit(plan) };
    });
  }

  #locked<Value>(work: () => Promise<Value>): Promise<Value> {
    return withLock(path.join(this.#places.rootOf('personal'), 'declarations'), work);
  }

  #open(entry: RemoveRequest['entry']): ReturnType<typeof openEntry> & { place: Place } {
    const place = this.#places.find(entry);
    const opened = place && { ...openEntry(place), place };
    if (entry.version !== undefined && entry.version !== opened?.version) {
      throw new SourcebayError(
        'DECLARATION_CHANGED',
        `${entry.name} was ${opened ? 'changed in' : 'removed from'} ${entry.file} after it was opened.`,
      );
    }
    if (!opened) throw new SourcebayError('NOT_FOUND', `${entry.file} does not declare ${entry.name}.`);
    return opened;
  }

  #planRemove(entry: RemoveRequest['entry']): { plan: Plan; source?: Source } {
    const { place, source } = this.#open(entry);
    const plan = new Plan();
    plan.remove(place, this.#memory.read().waysBack);
    return { plan, source };
  }

  #planSave(
    { draft, location, original, keepOriginal, imported, vaultInline, secrets: given = [] }: Save,
    batch?: Batch,
  ): SavePlan {
    const opened = original && this.#open(original);
    const name = draft.name === original?.name ? draft.name : draft.name.trim();
    const leaving = keepOriginal ? undefined : opened;
    const edited = leaving && sameFile(locationOf(leaving.place), location) ? leaving.place : undefined;
    const target =
      edited?.name === name ? edited : this.#places.target(location, name, batch?.plan.textOf(location));
    const replaces = target !== edited && entryAt(target) !== undefined;
    // A folder source is known by its slug, so a rename leaves it in its folder.
    const place = edited && !edited.preset && !replaces ? { ...edited, name } : target;
    const inPlace = edited !== undefined && sameFile(edited, place);
    const fromFolder = inPlace ? undefined : folderBehind(opened, imported);
    const composed = compose(
      { ...draft, name, openapi: descriptionPath(draft, place, fromFolder) },
      place.shape,
      {
        original: opened ?? imported,
        inPlace,
        vaultInline,
      },
    );
    const plan = new Plan();
    const source = plan.put(place, composed, inPlace ? edited : undefined);
    if (fromFolder && !place.preset) plan.copyIcon(fromFolder, place);
    if (leaving && !inPlace) plan.remove(leaving.place, this.#memory.read().waysBack);
    if (target !== edited) this.#refuseDifferingTwin(source, [target, ...(leaving ? [leaving.place] : [])]);
    if (!edited) this.#refusePastLimit(source, leaving?.source, batch?.names);
    checkWritable(plan.writes);
    const { unexpressed } = composed;
    const secrets = [...composed.secrets, ...given];
    return {
      plan,
      source,
      previous: leaving?.source,
      entry: { scope: place.scope, file: place.file, name },
      unexpressed,
      secrets,
      replaces,
    };
  }

  /** One too many would make the loader refuse a whole file, and so take other sources away. */
  #refusePastLimit(source: Source, leaving?: Source, unwritten: string[] = []): void {
    const names = this.#loader
      .declared()
      .filter(({ name, scope }) => scope === source.scope && name !== leaving?.name)
      .map(({ name }) => name);
    if (new Set([...names, ...unwritten, source.name]).size > MOST_SOURCES) throw tooManySources();
  }

  #refuseDifferingTwin(source: Source, except: LocationRef[]): void {
    const context = this.#loader.context();
    const twin = this.#loader
      .declared()
      .filter(
        ({ name, scope, origin }) =>
          name === source.name &&
          !except.some((place) => place.scope === scope && place.file === origin?.file),
      )
      .find((other) => meaningOf(other, context) !== meaningOf(source, context));
    if (!twin) return;
    const file = twin.origin?.file;
    throw new SourcebayError(
      'DECLARATION_CONFLICT',
      `${file} declares a different ${source.name}. Choose another name, or move that one here.`,
      {
        details: { file, scope: twin.scope, field: 'name' },
      },
    );
  }

  #describe(plan: Plan, typed: string[] = []): Pick<Preview, 'files' | 'dropsComments'> {
    const declared = this.#loader
      .presetFiles()
      .flatMap(({ dialect }) => [...(dialect.spellings.env ?? []), ...(dialect.spellings.headers ?? [])]);
    const valueTables = new Set([
      'env',
      'headers',
      'defaultHeaders',
      ...declared.map((fieldPath) => fieldPath.at(-1) ?? ''),
    ]);
    return {
      files: plan.writes.map((write) => diffOf(write, { valueTables, typed: new Set(typed) })),
      dropsComments: plan.dropsComments,
    };
  }

  async #commit({ writes, wayBack, followed }: Plan, location?: LocationRef): Promise<FileWrite[]> {
    await writeFiles(writes);
    for (const { scope, file } of writes) this.#loader.forget({ scope, file });
    // The files are saved, so a failure to note this must not be reported as a failure to save.
    await this.#memory
      .update((memory) => {
        memory.lastLocation = location ?? memory.lastLocation;
        if (wayBack) memory.waysBack = [wayBack, ...memory.waysBack].slice(0, MOST_WAYS_BACK);
        if (followed) memory.waysBack = memory.waysBack.filter((way) => !isDeepStrictEqual(way, followed));
      })
      .catch(() => undefined);
    return writes;
  }
}

/** Refuses what the request has not agreed to, and then stores the secrets. */
async function prepare(
  { plan, source, entry, secrets, unexpressed, replaces }: SavePlan,
  request: Save,
  store?: StoreSecrets,
): Promise<void> {
  if (request.approved !== undefined && request.approved !== source.fingerprint) {
    throw new SourcebayError(
      'DECLARATION_CHANGED',
      `${source.name} is not what was reviewed. Review it again.`,
    );
  }
  if (replaces && !request.overwrite) {
    const { file, name } = entry;
    throw new SourcebayError('DECLARATION_EXISTS', `${file} already declares ${name}.`, {
      details: { file, field: 'name' },
    });
  }
  confirmLoss(plan, unexpressed, request.allowLossy);
  if (secrets.length === 0) return;
  if (!store)
    throw new SourcebayError(
      'INVALID_INPUT',
      `${secrets[0]?.label} is a secret, which belongs in the vault and not in a file.`,
    );
  await store(source, secrets);
}

function confirmLoss({ dropsComments }: Plan, unexpressed: string[], allowLossy = false): void {
  if (allowLossy || (!dropsComments && unexpressed.length === 0)) return;
  const losses = [...(dropsComments ? ['a comment'] : []), ...unexpressed.map((field) => `"${field}"`)];
  throw new SourcebayError('DECLARATION_CONFIRM_REQUIRED', `This change would drop ${losses.join(', ')}.`, {
    details: { dropsComments, unexpressed },
  });
}
