import path from 'node:path';
import * as z from 'zod';
import { JsonStore } from '../base/json-store.ts';

const bounds = z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() });
export type Bounds = z.infer<typeof bounds>;

const windowState = z.object({
  bounds: bounds.optional(),
  maximized: z.boolean().default(false),
  /** As last shown, so that the window has its colour before any host answers. */
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  /** The origin of the headless host that the window is attached to. */
  attachedTo: z.string().optional(),
});
type WindowState = z.infer<typeof windowState>;

export interface WindowStateStore {
  read(): WindowState;
  save(change: Partial<WindowState>): Promise<void>;
}

/** Nothing here is worth keeping the window shut for, so faults are only logged. */
export function openWindowState(dataFolder: string): WindowStateStore {
  const store = new JsonStore(path.join(dataFolder, 'window.json'), 1, windowState);
  return {
    read() {
      try {
        return store.read();
      } catch (error) {
        console.warn(error);
        return windowState.parse({});
      }
    },
    async save(change) {
      await store.update((draft) => void Object.assign(draft, change)).catch(console.warn);
    },
  };
}

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** The screen that a window was left on may have been unplugged or made smaller since. */
export function fitInto(area: Bounds, saved: Bounds): Bounds {
  const width = Math.min(saved.width, area.width);
  const height = Math.min(saved.height, area.height);
  return {
    width,
    height,
    x: clamp(saved.x, area.x, area.x + area.width - width),
    y: clamp(saved.y, area.y, area.y + area.height - height),
  };
}
