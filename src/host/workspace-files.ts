import { isUtf8 } from 'node:buffer';
import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Redactor } from '../base/redaction.ts';
import { checkAttachments, notAttachable } from '../contract/attachments.ts';
import type { OutgoingMessage } from '../contract/chat.ts';
import { resolveInside } from '../servers/local/paths.ts';
import { openFolder, Privacy } from '../servers/local/privacy.ts';
import type { HostCore } from './core.ts';

const MOST_FOUND = 12;
const MOST_CANDIDATES = 200;
/** Someone is typing, so in a huge folder what lies nearest the top has to do. */
const SEARCH_MS = 1000;

const folded = (text: string): string => text.normalize().toLowerCase().replaceAll('\\', '/');

/** The files that a message can mention: those that the workspace's own source would read without asking. */
export class WorkspaceFiles {
  readonly #root: string;
  readonly #privacy: Privacy;
  readonly #redactor: Redactor;

  constructor(core: HostCore, workspace: string) {
    const folder = openFolder({ root: workspace, dataFolder: core.dataFolder, env: core.environment() });
    this.#root = folder.root;
    this.#privacy = new Privacy(folder);
    this.#redactor = core.redactor;
  }

  /** A match at the start of a file's name comes first, then one inside it, then one in its folders. Dotfiles follow their equals. */
  async find(query: string): Promise<string[]> {
    const wanted = folded(query).replace(/^\.\//, '');
    const rank = (name: string): number => {
      const at = folded(path.posix.basename(name)).indexOf(wanted);
      return (at < 0 ? 2 : Math.min(at, 1)) + (name.startsWith('.') ? 0.5 : 0);
    };
    const found: string[] = [];
    const deadline = performance.now() + SEARCH_MS;
    // A path is looked for where it leads first, so that it is found however large the rest is.
    const named = path.posix.dirname(`${query.replaceAll('\\', '/').replace(/^\.\//, '')}.`);
    const folders = new Set([...(this.#isPlainFolder(named) ? [named] : []), '.']);
    const isOpen = (name: string): boolean => !this.#privacy.asksFirst(path.join(this.#root, name));
    for (const folder of folders) {
      if (performance.now() > deadline || found.length >= MOST_CANDIDATES) break;
      if (!isOpen(folder)) continue;
      const children = await readdir(path.join(this.#root, folder), { withFileTypes: true }).catch(() => []);
      for (const child of children) {
        const name = path.posix.join(folder, child.name);
        if (child.isDirectory()) folders.add(name);
        const matches = child.isFile() && found.length < MOST_CANDIDATES && folded(name).includes(wanted);
        if (matches && isOpen(name)) found.push(name);
      }
    }
    return found.sort((left, right) => rank(left) - rank(right)).slice(0, MOST_FOUND);
  }

  /** As they are now, which may be long after they were picked. */
  async read(names: string[]): Promise<OutgoingMessage['attachments']> {
    const files = await Promise.all(names.map((name) => this.#admit(name)));
    checkAttachments(
      files.length,
      files.reduce((sum, { size }) => sum + size, 0),
    );
    return Promise.all(
      files.map(async ({ name, file }) => {
        const bytes = await readFile(file).catch((error: Error) => {
          throw notAttachable(name, error.message);
        });
        // The user has not seen what is in it. A PDF's offsets must stay as they are.
        const isText = isUtf8(bytes) && !name.toLowerCase().endsWith('.pdf');
        const masked = isText ? Buffer.from(this.#redactor.mask(bytes.toString())) : bytes;
        return { name, data: masked.toString('base64') };
      }),
    );
  }

  async #admit(name: string): Promise<{ name: string; file: string; size: number }> {
    const file = resolveInside(this.#root, name);
    if (this.#privacy.asksFirst(file)) throw notAttachable(name, 'it is private or ignored by git');
    const stats = await stat(file).catch(() => undefined);
    if (!stats?.isFile()) throw notAttachable(name, 'it is no longer in the workspace');
    return { name, file, size: stats.size };
  }

  /** Inside the workspace, and reached through no link. */
  #isPlainFolder(name: string): boolean {
    try {
      return !path.isAbsolute(name) && resolveInside(this.#root, name) === path.resolve(this.#root, name);
    } catch {
      return false;
    }
  }
}
