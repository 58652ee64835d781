import { randomBytes } from 'node:crypto';
import { SourcebayError } from '../contract/errors.ts';
import { isLoopback } from '../contract/openable-url.ts';
import { linkWithToken } from '../contract/socket.ts';
import { originAt } from '../server/admission.ts';
import { serve } from '../server/serve.ts';
import { print, tell } from './output.ts';
import { withHost } from './with-host.ts';

const TOKEN_LENGTH = { least: 16, most: 256 };

function takeChosenToken(): string | undefined {
  const token = process.env.SOURCEBAY_TOKEN?.trim() || undefined;
  // A declaration could otherwise expand it, and send it to a server.
  delete process.env.SOURCEBAY_TOKEN;
  if (token && (token.length < TOKEN_LENGTH.least || token.length > TOKEN_LENGTH.most)) {
    throw new SourcebayError(
      'INVALID_INPUT',
      `SOURCEBAY_TOKEN must have ${TOKEN_LENGTH.least} to ${TOKEN_LENGTH.most} characters.`,
    );
  }
  return token;
}

export async function runServe(
  workspace: string,
  options: { port: number; host: string; publicUrl?: URL },
): Promise<void> {
  const { port, host: bind, publicUrl } = options;
  const chosen = takeChosenToken();
  const token = chosen ?? randomBytes(24).toString('base64url');
  await withHost(
    workspace,
    async (host) => {
      await host.request('workspaces.open', { path: workspace });
      const { address } = await serve(host, { token, port, bind, publicUrl });
      const origin = publicUrl?.origin ?? address;
      tell(`Serving ${workspace} at ${address}. Whoever has the token can run programs as you.`);
      if (!isLoopback(originAt(bind) as URL)) {
        tell('Other machines can reach this port, and it has no encryption. Put a TLS proxy in front of it.');
      }
      // A token that was chosen is known already, and a service's log should not hold it.
      print(chosen ? origin : linkWithToken(origin, token));
      // It runs until a signal ends the process.
      await new Promise(() => undefined);
    },
    { forCommand: false },
  );
}
