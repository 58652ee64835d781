import { globSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { workspaceDataFolder } from '../base/data-folder.ts';
import { digest } from '../base/digest.ts';
import { writePrivateFile } from '../base/files.ts';
import type { Redactor } from '../base/redaction.ts';
import { DIALECTS, type Dialect } from '../servers/channel.ts';
import type { ConnectionPlan } from '../servers/plan.ts';
import type { Offer, ServerTool } from './types.ts';

const VERSION = 1;
const QUIET_MS = 500;

/** The tools were checked in full before they were saved, and this runs while a first message waits. */
const isTool = (tool?: Partial<ServerTool>): boolean =>
  typeof tool?.name === 'string' &&
  typeof tool.description === 'string' &&
  tool.inputSchema?.type === 'object';

const savedFile = z.object({
  version: z.literal(VERSION),
  identity: z.string(),
  dialect: z.enum(DIALECTS).optional(),
  offer: z.object({
    tools: z.custom<ServerTool[]>((tools) => Array.isArray(tools) && tools.every(isTool)),
    instructions: z.string().optional(),
    hasResources: z.boolean(),
    hasPrompts: z.boolean(),
  }),
});

const placeOf = (name: string): string => `tool-lists/${digest(name).slice(0, 24)}.json`;

/** What is remembered of a source's last connection. */
export interface Sighting {
  identity: string;
  dialect?: Dialect;
  offer: Offer;
}

function readSighting(file: string): Sighting | undefined {
  try {
    const { version, ...saved } = savedFile.parse(JSON.parse(readFileSync(file, 'utf8')), { jitless: true });
    return saved;
  } catch {
    return undefined;
  }
}

/** One file for each source. It is a cache: one that is damaged or cannot be written costs a start, no more. */
export class SavedOffers {
  readonly #dataFolder: string;
  readonly #redactor: Redactor;
  /** By file. One with no sighting is to be removed. */
  readonly #unwritten = new Map<string, Sighting | undefined>();
  #writing = Promise.resolve();
  #quiet?: NodeJS.Timeout;

  constructor(dataFolder: string, redactor: Redactor) {
    this.#dataFolder = dataFolder;
    this.#redactor = redactor;
  }

  read(workspace: string, name: string, { identity, launch }: ConnectionPlan): Sighting | undefined {
    if (launch.kind === 'in-process' && launch.tools) {
      const offer = { tools: launch.tools, hasResources: false, hasPrompts: false };
      return { identity, dialect: 'legacy', offer };
    }
    const file = this.#file(workspace, name);
    const saved = this.#unwritten.has(file) ? this.#unwritten.get(file) : readSighting(file);
    return saved?.identity === identity ? saved : undefined;
  }

  /** Written once no source has connected for a moment, since those that are still starting need the cores. */
  save(workspace: string, name: string, sighting: Sighting): void {
    this.#unwritten.set(this.#file(workspace, name), sighting);
    clearTimeout(this.#quiet);
    this.#quiet = setTimeout(() => void this.flush(), QUIET_MS).unref();
  }

  /** With no workspace, in all of them. */
  forget(workspace: string | undefined, name: string): void {
    const everywhere = (): string[] => [
      ...globSync(`workspaces/*/${placeOf(name)}`, { cwd: this.#dataFolder }).map((file) =>
        path.join(this.#dataFolder, file),
      ),
      ...this.#unwritten.keys().filter((file) => file.endsWith(path.normalize(placeOf(name)))),
    ];
    for (const file of workspace === undefined ? everywhere() : [this.#file(workspace, name)])
      this.#unwritten.set(file, undefined);
    void this.flush();
  }

  flush(): Promise<void> {
    clearTimeout(this.#quiet);
    return (this.#writing = this.#writing.then(async () => {
      await Promise.all(
        [...this.#unwritten].map(async ([file, sighting]) => {
          await this.#write(file, sighting).catch(() => undefined);
          if (this.#unwritten.get(file) === sighting) this.#unwritten.delete(file);
        }),
      );
    }));
  }

  async #write(file: string, sighting?: Sighting): Promise<void> {
    if (!sighting) return rm(file, { force: true });
    const text = JSON.stringify({ version: VERSION, ...sighting });
    // Prose is masked already. Masking a name or a constant would break the tool, so such a list is not kept.
    await writePrivateFile(file, this.#redactor.mask(text) === text ? text : '{}');
  }

  #file(workspace: string, name: string): string {
    return path.join(workspaceDataFolder(this.#dataFolder, workspace), placeOf(name));
  }
}
