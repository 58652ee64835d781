import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { programFor } from '../base/programs.ts';
import type { SourceRef } from '../contract/common.ts';
import type { SignInState } from '../contract/credentials.ts';
import { messageOf, SourcebayError } from '../contract/errors.ts';
import { openableUrl } from '../contract/openable-url.ts';
import type { Host } from '../host/create-host.ts';
import { tell } from './output.ts';
import { readSecret } from './secret.ts';

export interface LoginOptions {
  browser: boolean;
  clientId?: string;
  clientSecret?: boolean;
  redirectUri?: string;
  allowOrigin?: string[];
}

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

function openBrowser(url: string): void {
  const [command, ...args] = OPENERS[process.platform] ?? ['xdg-open'];
  const program = programFor(command, process.env);
  const failed = (): void => tell('No browser could be opened here.');
  if (!program) return failed();
  spawn(program, [...args, openableUrl(url)], { stdio: 'ignore', detached: true })
    .on('error', failed)
    .unref();
}

/** Waits for the browser to come back, or for its last address to be pasted. */
async function outcome(host: Host, ref: SourceRef): Promise<SignInState | undefined> {
  const pasted = createInterface({ input: process.stdin, terminal: false }).on('line', (url) => {
    if (url.trim()) host.request('signIn.finish', { url }).catch((error) => tell(messageOf(error)));
  });
  let wake = (): void => undefined;
  const unsubscribe = host.subscribe(({ name }) => name === 'credentials.changed' && wake());
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const { signIn } = await host.request('credentials.status', ref);
      if (signIn?.step !== 'waiting') return signIn;
      await changed;
    }
  } finally {
    unsubscribe();
    pasted.close();
    process.stdin.destroy();
  }
}

function reasonOf(state: SignInState | undefined): SourcebayError {
  if (state?.step === 'client-needed') {
    const advice = `Register an app with the redirect URI ${state.redirectUri}, then run this again with --client-id`;
    return new SourcebayError(
      'AUTH_CLIENT_REQUIRED',
      `This server needs a client of your own. ${advice}, and --client-secret if it has one.`,
    );
  }
  if (state?.step !== 'failed')
    return new SourcebayError('DECLARATION_CHANGED', 'The source changed during the sign-in.');
  const { code, message, details } = state.error;
  return new SourcebayError(
    code,
    details?.origin ? `${message} If you trust it, add --allow-origin ${details.origin}` : message,
  );
}

export async function login(host: Host, ref: SourceRef, options: LoginOptions): Promise<string> {
  const { clientId, redirectUri, allowOrigin: approvedOrigins } = options;
  if (!clientId && (options.clientSecret || redirectUri)) {
    throw new SourcebayError('INVALID_INPUT', '--client-secret and --redirect-uri go with --client-id.');
  }
  const clientSecret = options.clientSecret ? await readSecret('the client secret') : undefined;
  const client = clientId ? { clientId, clientSecret, redirectUri } : undefined;
  let state: SignInState | undefined = await host.request('signIn.begin', {
    ...ref,
    client,
    approvedOrigins,
  });
  if (state.step === 'waiting') {
    tell(
      `Sign in at this link:\n\n${state.url}\n\nIf the browser cannot come back, paste its last address here.`,
    );
    if (options.browser && process.stderr.isTTY) openBrowser(state.url);
    state = await outcome(host, ref);
  }
  if (state?.step !== 'done') throw reasonOf(state);
  const account = (await host.request('credentials.status', ref)).login?.account;
  return `Signed in to ${ref.source}${account ? ` as ${account}` : ''}.`;
}
