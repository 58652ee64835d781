import path from 'node:path';
import type { Undo } from '../base/clock.ts';
import type { Environment } from '../base/data-folder.ts';
import { fileStamp, isOnAnotherHost } from '../base/files.ts';
import type { PresetSettings } from '../contract/presets.ts';
import { readDeclarations } from './declaration-file.ts';
import { Expansion, type ExpansionContext } from './expansion.ts';
import { FileReadings } from './file-readings.ts';
import { configFile, SOURCES_FOLDER } from './folder-source.ts';
import { invalid } from './invalid.ts';
import type { Catalog, Problem, Source } from './model.ts';
import { type PresetFile, resolvePresets } from './presets.ts';
import { MOST_SOURCES, problemOf, problemWith, type Reading, tooManySources } from './reading.ts';
import { missingEnvFile } from './resolve.ts';
import { GUIDE_FILE, readSourceFolder, sourceFolderNames } from './source-folder.ts';
import { workspaceSource } from './source.ts';
import { settleTwins, type TwinRules } from './twins.ts';

/** Polling a few stats also sees folders that do not exist yet, links and network drives, which watchers miss. */
const POLL_MS = 400;

export interface CatalogOptions {
  dataFolder: string;
  workspace: string;
  environment(): Environment;
  settings(): { presets: PresetSettings; pickedTwins: TwinRules['pickedTwins'] };
}

/** The sources that one workspace offers. It only reads: nothing is started or contacted. */
export class CatalogLoader {
  readonly #options: CatalogOptions;
  readonly #readings = new FileReadings();
  /** Each says whether something that the catalog was built from is still as it was. */
  #checks: (() => boolean)[] = [];
  #catalog?: Catalog;
  #declared: Source[] = [];

  constructor(options: CatalogOptions) {
    this.#options = options;
  }

  /** Costs only stats, and gives the same object, while nothing has changed. */
  load(): Catalog {
    if (this.#catalog && this.#checks.every((holds) => holds())) return this.#catalog;
    const previous = this.#catalog;
    this.#catalog = undefined;
    this.#checks = [];
    const catalog = this.#build();
    this.#catalog = previous && JSON.stringify(previous) === JSON.stringify(catalog) ? previous : catalog;
    return this.#catalog;
  }

  /** Without a look at the files. While they are watched, it is less than half a second behind. */
  lastSeen(): Catalog {
    return this.#catalog ?? this.load();
  }

  watch(onChange: () => void): Undo {
    const look = (): Catalog | undefined => {
      try {
        return this.load();
      } catch {
        // Settings that cannot be read are reported to whoever loads next.
        return undefined;
      }
    };
    let seen = look();
    const timer = setInterval(() => {
      const previous = seen;
      seen = look();
      if (seen !== previous) onChange();
    }, POLL_MS).unref();
    return () => clearInterval(timer);
  }

  /** After a write that is known to be whole: the file is read as it is, even if it is empty. */
  forget(where: Pick<Problem, 'scope' | 'file'>): void {
    this.#readings.forget(where);
    this.#checks = [() => false];
  }

  /** Every sound declaration, twins included. */
  declared(): Source[] {
    this.load();
    return this.#declared;
  }

  presetFiles(): PresetFile[] {
    return resolvePresets(this.#options.settings().presets).files;
  }

  context(): ExpansionContext {
    const { workspace, dataFolder } = this.#options;
    return { workspace, dataFolder, env: this.#options.environment() };
  }

  #observe(probe: () => string | undefined): string | undefined {
    const value = probe();
    this.#checks.push(() => probe() === value);
    return value;
  }

  #stamp(...segments: string[]): string {
    const file = path.join(...segments);
    return this.#observe(() => fileStamp(file)) ?? '';
  }

  #build(): Catalog {
    const { workspace } = this.#options;
    const context = this.context();
    this.#observe(() => JSON.stringify(this.#options.settings()));
    const { presets, pickedTwins } = this.#options.settings();
    const { files, faults } = resolvePresets(presets);
    const problems: Problem[] = faults.map(({ index, message }) =>
      problemOf(invalid(`The preset "${presets.custom[index]?.id}" is not used. ${message}`), {
        scope: 'personal',
        file: 'settings.json',
      }),
    );
    const readings = [
      ...withinLimit([
        ...files.map((preset) => this.#readFile(preset)),
        ...this.#readFolders('workspace', workspace),
      ]),
      ...withinLimit(this.#readFolders('personal', context.dataFolder)),
    ];
    problems.push(...readings.flatMap((reading) => reading.problems));
    const brokenPersonal = new Set(
      problems.flatMap(({ scope, name }) => (scope === 'personal' ? [name] : [])),
    );
    this.#declared = readings.flatMap((reading) => reading.sources);
    const sound = this.#declared.filter((source) => {
      const shadows = source.scope === 'workspace' && brokenPersonal.has(source.name);
      const error = shadows
        ? invalid('A personal source has this name.')
        : this.#envFileError(source, context);
      if (error) problems.push(problemWith(source, error));
      return !error;
    });
    this.#observeVariables(sound);
    const settled = settleTwins(sound, { conflictPolicy: presets.conflictPolicy, pickedTwins }, context);
    return {
      workspace,
      sources: [...settled.sources, workspaceSource(workspace)],
      problems: [...problems, ...settled.problems],
    };
  }

  /** Variables decide whether twins are equal, and where an envFile is. */
  #observeVariables(sources: Source[]): void {
    const names = [...new Set(sources.flatMap(({ variables }) => variables))].map((need) =>
      need.slice('env:'.length),
    );
    this.#observe(() => {
      const env = this.#options.environment();
      return JSON.stringify(names.map((name) => env[name]));
    });
  }

  #envFileError(source: Source, context: ExpansionContext): Error | undefined {
    if (source.endpoint.transport !== 'stdio' || !source.endpoint.envFile || !source.rules.enabled)
      return undefined;
    const { endpoint, incomplete } = new Expansion(source, context);
    const file = endpoint.transport === 'stdio' && !incomplete.has('envFile') && endpoint.envFile;
    if (!file || isOnAnotherHost(file, context.workspace)) return undefined;
    return ['absent', 'ENOTDIR'].includes(this.#stamp(file)) ? missingEnvFile(file) : undefined;
  }

  #settled(reading: Reading & { settling?: boolean }): Reading {
    if (reading.settling) this.#checks.push(() => false);
    return reading;
  }

  #readFile(preset: PresetFile): Reading {
    const { workspace } = this.#options;
    const { file, format } = preset;
    const stamp = this.#stamp(workspace, file);
    const read = this.#readings.get({
      variant: JSON.stringify(preset),
      root: workspace,
      where: { scope: 'workspace', file },
      format,
      stamp,
      read: (parsed) => readDeclarations(parsed, preset),
    });
    return this.#settled(read);
  }

  #readFolders(scope: 'workspace' | 'personal', root: string): Reading[] {
    this.#stamp(root, SOURCES_FOLDER);
    const folders = sourceFolderNames(root)
      .map((name) => ({ name, folderStamp: this.#stamp(root, SOURCES_FOLDER, name) }))
      .filter(({ name }) => !['absent', 'ENOTDIR'].includes(fileStamp(path.join(root, configFile(name)))));
    if (folders.length > MOST_SOURCES) {
      return [{ sources: [], problems: [problemOf(tooManySources(), { scope, file: SOURCES_FOLDER })] }];
    }
    return folders.map(({ name, folderStamp }) => {
      const file = configFile(name);
      const read = this.#readings.get({
        root,
        where: { scope, file, name },
        format: 'json',
        stamp: [
          folderStamp,
          this.#stamp(root, file),
          this.#stamp(root, SOURCES_FOLDER, name, GUIDE_FILE),
        ].join(),
        read: (parsed) => readSourceFolder(parsed, root, name, scope),
      });
      return this.#settled(read);
    });
  }
}

/** Refuses each file that would take the count past the limit, so that the files before it still load. */
function withinLimit(readings: Reading[]): Reading[] {
  const names = new Set<string>();
  return readings.map((reading) => {
    for (const { name } of reading.sources) names.add(name);
    const [first] = reading.sources;
    if (names.size <= MOST_SOURCES || !first) return reading;
    const { scope, file } = problemWith(first, tooManySources());
    return { sources: [], problems: [problemOf(tooManySources(), { scope, file })] };
  });
}
