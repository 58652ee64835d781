import { findTarget, oauthOf } from '../../auth/target.ts';
import type { Preview, RemoveRequest } from '../../contract/declarations.ts';
import { type Failure, SourcebayError, toFailure } from '../../contract/errors.ts';
import { approvalView } from '../../policy/approval.ts';
import { DeclarationEditor, type Save, type Saved } from '../../sources/editor/declaration-editor.ts';
import type { FileWrite } from '../../sources/editor/file-writes.ts';
import type { VaultedSecret } from '../../sources/editor/vaulting.ts';
import { Expansion } from '../../sources/expansion.ts';
import { SOURCES_FOLDER } from '../../sources/folder-source.ts';
import type { Source } from '../../sources/model.ts';
import type { HostCore } from '../core.ts';
import { grantSource, revokeSource } from '../sources/grants.ts';
import type { OpenWorkspace } from '../sources/open-workspace.ts';

/** A user's own changes to declarations, with all that follows from them: vault, log, grants and connections. */
export class DeclarationWrites {
  readonly editor: DeclarationEditor;
  readonly #core: HostCore;
  readonly #workspace: OpenWorkspace;

  constructor(core: HostCore, workspace: string) {
    this.#core = core;
    this.#workspace = core.sources.workspace(workspace);
    this.editor = new DeclarationEditor(this.#workspace.loader);
  }

  /** The approval shows the values that are on their way to the vault too, or a move could hide what runs. */
  preview(request: Save): Preview {
    const { fingerprint, ...preview } = this.editor.preview(request);
    return { ...preview, approval: { ...approvalView(this.editor.sourceOf(request)), fingerprint } };
  }

  async save(request: Save): Promise<Saved> {
    const saved = await this.editor.save(request, (source, secrets) => this.#store(source, secrets));
    const { source, previous, secrets, files } = saved;
    this.#log(source.name, files);
    if (previous) {
      await this.#core.credentials.carryOver(this.#workspace.path, previous, source);
      // A value that was typed just now beats the one that was carried over.
      await this.#store(source, secrets);
    }
    await this.#follow(files, [source.name, ...(previous ? [previous.name] : [])]);
    return saved;
  }

  /** Adds new sources, with one write to each declaration file. Gives the refusals, which stop no other source. */
  async addAll(requests: Save[]): Promise<Map<Save, Failure>> {
    const refusals = new Map<Save, Failure>();
    const byFile = Map.groupBy(requests, ({ location }) => location.file);
    for (const request of byFile.get(SOURCES_FOLDER) ?? [])
      await this.save(request).catch((error: unknown) => refusals.set(request, toFailure(error)));
    byFile.delete(SOURCES_FOLDER);
    for (const [file, group] of byFile) {
      const refused = await this.editor
        .addAll(group, (source, secrets) => this.#store(source, secrets))
        .catch((error: unknown) => new Map(group.map((request) => [request, toFailure(error)])));
      for (const refusal of refused) refusals.set(...refusal);
      const names = group.filter((request) => !refused.has(request)).map(({ draft }) => draft.name.trim());
      for (const name of names) this.#log(name, [{ file }]);
      await this.#core.sources.followSave(this.#workspace.path, names);
    }
    return refusals;
  }

  /** The approval covers what was saved, so it is not given to a twin that shadows it. */
  async approveAndConnect({ name, fingerprint }: Source, sessionId: string): Promise<void> {
    const workspace = this.#workspace.path;
    const source = this.#workspace
      .catalog()
      .sources.find((loaded) => loaded.name === name && loaded.fingerprint === fingerprint);
    if (!source) return;
    if (this.#workspace.refusal(source)?.code === 'NOT_TRUSTED')
      await grantSource(this.#core, workspace, source);
    // The row says why one that is disabled or forbidden stays off.
    if (source.rules.enabled && !this.#workspace.refusal(source))
      await this.#core.sources.session({ workspace, sessionId }).connect([name]);
  }

  async remove(request: Omit<RemoveRequest, 'workspace'>): Promise<void> {
    const { source, files } = await this.editor.remove(request);
    const { name, scope } = request.entry;
    this.#log(name, files);
    await this.#follow(files, [name]);
    const hasTwin = this.#workspace.loader
      .declared()
      .some((other) => other.name === name && other.scope === scope);
    if (!source || hasTwin) return;
    const { settings, allowance } = this.#workspace.policy();
    const grants = scope === 'personal' ? settings.personalGrants : allowance.allowMcp;
    if (grants.some((grant) => grant.name === name))
      await revokeSource(this.#core, this.#workspace.path, source);
    await this.#core.credentials.forget(this.#workspace.path, source);
  }

  #log(source: string, files: { file: string }[]): void {
    for (const { file } of files)
      this.#core.activity.record(this.#workspace.path, {
        kind: 'write',
        source,
        subject: file,
        outcome: 'ok',
      });
  }

  #follow(files: FileWrite[], names: string[]): Promise<void> {
    const everywhere = files.some(({ scope }) => scope === 'personal');
    return this.#core.sources.followSave(everywhere ? undefined : this.#workspace.path, names);
  }

  async #store(source: Source, secrets: VaultedSecret[]): Promise<void> {
    const { credentials } = this.#core;
    const workspace = this.#workspace.path;
    for (const { kind, name, value } of secrets) {
      if (kind === 'value') await credentials.setValue(workspace, source, name, value);
      if (kind === 'env') await credentials.setEnv(workspace, source, name, value);
    }
    const fields = secrets.filter(({ kind }) => kind === 'field');
    const clientSecret = secrets.find(({ kind }) => kind === 'client')?.value;
    if (fields.length === 0 && !clientSecret) return;
    const target = findTarget(workspace, source, new Expansion(source, this.#workspace.loader.context()));
    if (!target)
      throw new SourcebayError(
        'INVALID_INPUT',
        `${source.name} has no address that its secret could be bound to.`,
      );
    if (fields.length > 0) await credentials.setSecret(target, fields);
    const clientId = oauthOf(target)?.clientId;
    if (clientSecret && clientId) await credentials.setClient(target, { clientId, clientSecret });
  }
}
