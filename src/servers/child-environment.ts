import type { Environment } from '../base/data-folder.ts';

const INHERITED = new Set(
  [
    'PATH HOME USER LOGNAME SHELL TERM TMPDIR LANG LC_ALL TZ',
    // Servers that open a browser.
    'DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR',
    // Without these, npx and uvx cannot download a server inside a company network.
    'HTTP_PROXY HTTPS_PROXY NO_PROXY NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR',
    'APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES SYSTEMDRIVE SYSTEMROOT COMSPEC PATHEXT TEMP TMP',
    'HOMEDRIVE HOMEPATH USERNAME USERPROFILE PROCESSOR_ARCHITECTURE',
  ].flatMap((names) => names.split(' ')),
);

/** Keeps `cmd.exe`, and so every `.cmd` shim, from taking a program from the project in place of the PATH's. */
const PATH_ONLY = { NoDefaultCurrentDirectoryInExePath: '1' };

/** A short list of the user's variables, and whatever the source declares. */
export function childEnvironment(user: Environment, declared: Record<string, string>): Environment {
  const spelling = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name);
  const inherited = Object.entries(user).filter(([name]) => INHERITED.has(name.toUpperCase()));
  const entries = [
    ...inherited,
    ...Object.entries({ ...(process.platform === 'win32' && PATH_ONLY), ...declared }),
  ];
  return Object.fromEntries(entries.map(([name, value]) => [spelling(name), value]));
}
