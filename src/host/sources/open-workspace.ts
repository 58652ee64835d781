import { SourcebayError, type Failure } from '../../contract/errors.ts';
import { isForbidden, trustLayer, type Policy } from '../../policy/admission.ts';
import { allowanceOf, holdDeclarations, type SettingsStore } from '../../settings/settings.ts';
import { CatalogLoader } from '../../sources/catalog-loader.ts';
import type { Catalog, Source } from '../../sources/model.ts';
import { Planner, type PlannerServices } from './planner.ts';
import { FORBIDDEN, notTrusted } from './refusals.ts';

export interface WorkspaceServices extends PlannerServices {
  settings: SettingsStore;
}

/** One workspace's declarations, and the policy over them. */
export class OpenWorkspace {
  readonly path: string;
  readonly #settings: SettingsStore;
  readonly loader: CatalogLoader;
  readonly planner: Planner;
  /** For each agent that may be writing files, the fingerprints that were there before it began. */
  readonly #baselines = new Set<Set<string>>();

  #glance?: { catalog: Catalog; policy: Policy };

  constructor(path: string, services: WorkspaceServices) {
    const { dataFolder, settings, environment } = services;
    this.planner = new Planner(path, services);
    this.path = path;
    this.#settings = settings;
    this.loader = new CatalogLoader({
      dataFolder,
      workspace: path,
      environment,
      settings: () => {
        const current = settings.read();
        return { presets: current.presets, pickedTwins: allowanceOf(current, path).pickedTwins };
      },
    });
  }

  catalog(): Catalog {
    return this.loader.load();
  }

  /** With `fingerprint`, only the declaration that the user was shown will do. */
  find(name: string, fingerprint?: string, { sources, problems } = this.catalog()): Source {
    const source = sources.find((candidate) => candidate.name === name);
    if (!source) {
      const problem = problems.find((candidate) => candidate.name === name);
      if (problem) throw new SourcebayError(problem.code, `${problem.file}: ${problem.message}`);
      throw new SourcebayError('NOT_FOUND', `This workspace has no source named ${name}.`);
    }
    if (fingerprint !== undefined && fingerprint !== source.fingerprint) {
      throw new SourcebayError('DECLARATION_CHANGED', `${name} changed after it was shown. Review it again.`);
    }
    return source;
  }

  policy(): Policy {
    const settings = this.#settings.read();
    const allowance = allowanceOf(settings, this.path);
    const appeared = this.#appearedUnderAgent();
    return { settings, allowance: { ...allowance, held: [...allowance.held, ...appeared] } };
  }

  /** Sources that start together each check these first, and share one look at the files. */
  glance(): { catalog: Catalog; policy: Policy } {
    if (!this.#glance) queueMicrotask(() => (this.#glance = undefined));
    return (this.#glance ??= { catalog: this.catalog(), policy: this.policy() });
  }

  /** Why policy alone does not let the source run, if it does not. */
  refusal(source: Source, policy = this.policy()): Failure | undefined {
    if (isForbidden(source, policy)) return FORBIDDEN;
    return trustLayer(source, policy) ? undefined : notTrusted(source);
  }

  /**
   * Trust in a workspace covers its people's edits, not an agent's, and any tool may be able to write a
   * declaration. So whatever appears until the returned function is called needs an approval of its own.
   */
  beginAgentWrites(): () => Promise<void> {
    const baseline = new Set(this.catalog().sources.map(({ fingerprint }) => fingerprint));
    this.#baselines.add(baseline);
    return async () => {
      await this.saveHolds();
      this.#baselines.delete(baseline);
    };
  }

  async saveHolds(): Promise<void> {
    if (this.#baselines.size === 0) return;
    const { held } = allowanceOf(this.#settings.read(), this.path);
    const unsaved = this.#appearedUnderAgent().filter((fingerprint) => !held.includes(fingerprint));
    if (unsaved.length === 0) return;
    await this.#settings.update((draft) => holdDeclarations(draft, this.path, unsaved));
  }

  #appearedUnderAgent(): string[] {
    if (this.#baselines.size === 0) return [];
    const baselines = [...this.#baselines];
    return this.catalog()
      .sources.map(({ fingerprint }) => fingerprint)
      .filter((fingerprint) => baselines.some((baseline) => !baseline.has(fingerprint)));
  }
}
