import { globSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as z from 'zod';
import { workspaceDataFolder } from '../base/data-folder.ts';
import { digest } from '../base/digest.ts';
import { writePrivateFile } from '../base/files.ts';
import type { Redactor } from '../base/redaction.ts';
import { DIALECTS, type Dialect } from '../servers/channel.ts';
import type { ConnectionPlan } from '../servers/plan.ts';
import type { Offer, ServerTool } from './types.ts';

const VERSION = 1;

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

/** One file for each source. It is a cache: one that is damaged or cannot be written costs a start, no more. */
export class SavedOffers {
  readonly #dataFolder: string;
  readonly #redactor: Redactor;
  readonly #writes = new Map<string, Promise<void>>();

  constructor(dataFolder: string, redactor: Redactor) {
    this.#dataFolder = dataFolder;
    this.#redactor = redactor;
  }

  read(workspace: string, name: string, { identity, launch }: ConnectionPlan): Sighting | undefined {
    if (launch.kind === 'in-process' && launch.tools) {
      const offer = { tools: launch.tools, hasResources: false, hasPrompts: false };
      return { identity, dialect: 'legacy', offer };
    }
    try {
      const { version, ...saved } = savedFile.parse(
        JSON.parse(readFileSync(this.#file(workspace, name), 'utf8')),
        { jitless: true },
      );
      return saved.identity === identity ? saved : undefined;
    } catch {
      return undefined;
    }
  }

  save(workspace: string, name: string, sighting: Sighting): void {
    const file = this.#file(workspace, name);
    const write = async (): Promise<void> => {
      // Whoever waits for the tools goes first.
      await nextTurn();
      const text = JSON.stringify({ version: VERSION, ...sighting });
      // Prose is masked already. Masking a name or a constant would break the tool, so such a list is not kept.
      await writePrivateFile(file, this.#redactor.mask(text) === text ? text : '{}');
    };
    this.#inTurn(file, write);
  }

  /** With no workspace, in all of them. */
  forget(workspace: string | undefined, name: string): void {
    const files =
      workspace === undefined
        ? globSync(`workspaces/*/${placeOf(name)}`, { cwd: this.#dataFolder }).map((file) =>
            path.join(this.#dataFolder, file),
          )
        : [this.#file(workspace, name)];
    for (const file of files) this.#inTurn(file, () => rm(file, { force: true }));
  }

  async flush(): Promise<void> {
    await Promise.all(this.#writes.values());
  }

  #inTurn(file: string, write: () => Promise<void>): void {
    this.#writes.set(
      file,
      (this.#writes.get(file) ?? Promise.resolve()).then(write).catch(() => undefined),
    );
  }

  #file(workspace: string, name: string): string {
    return path.join(workspaceDataFolder(this.#dataFolder, workspace), placeOf(name));
  }
}
