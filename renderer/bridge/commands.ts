import { COMMAND_KEYS, type Command, type CommandName } from '../../src/contract/commands.ts';
import { link } from './link.ts';

const isMac = navigator.userAgent.includes('Macintosh');
const listeners = new Set<(command: Command) => void>();
// A folder named at launch arrives before the page has anything to show it with.
const waiting: Command[] = [];

function run(command: Command): void {
  if (listeners.size === 0) waiting.push(command);
  for (const listener of [...listeners]) listener(command);
}

link.subscribe((notice) => {
  if (notice.kind === 'command') run(notice.command);
});

window.addEventListener('keydown', (event) => {
  if (!(isMac ? event.metaKey : event.ctrlKey) || event.altKey || event.isComposing) return;
  // With a Cyrillic or Greek layout, a shortcut is the key that has the letter on an English one.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace('Key', '').replace('Comma', ',');
  const pressed = `${event.shiftKey ? 'Shift+' : ''}${key.toUpperCase()}`;
  const name = (Object.keys(COMMAND_KEYS) as CommandName[]).find((each) => COMMAND_KEYS[each] === pressed);
  if (!name) return;
  event.preventDefault();
  if (!event.repeat) run({ name });
});

/** Hears the native menu and the keyboard shortcuts alike. */
export function onCommand(listener: (command: Command) => void): () => void {
  listeners.add(listener);
  waiting.splice(0).forEach(listener);
  return () => void listeners.delete(listener);
}

export function shortcutLabel(name: CommandName): string {
  return isMac ? `⌘${COMMAND_KEYS[name]}`.replace('⌘Shift+', '⇧⌘') : `Ctrl+${COMMAND_KEYS[name]}`;
}
