import path from 'node:path';

export interface LaunchRequest {
  deepLink?: string;
  folder?: string;
}

const isSwitch = (argument: string): boolean => argument.startsWith('-');

/** `argv` starts with the executable and, when run from a checkout, the app's own folder. */
export function readLaunchArguments(argv: string[], cwd: string, isPackaged: boolean): LaunchRequest {
  const [target] = argv.filter((argument) => !isSwitch(argument)).slice(isPackaged ? 1 : 2);
  if (!target) return {};
  return /^sourcebay:/i.test(target) ? { deepLink: target } : { folder: path.resolve(cwd, target) };
}

/** The arguments that start this app again, on that folder or else on the last one. */
export function argumentsFor(argv: string[], isPackaged: boolean, folder?: string): string[] {
  const ownFolder = argv.filter((argument) => !isSwitch(argument)).slice(1, isPackaged ? 1 : 2);
  return [...argv.filter(isSwitch), ...ownFolder, ...(folder ? [folder] : [])];
}
