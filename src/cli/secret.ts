import { createInterface } from 'node:readline/promises';
import { text } from 'node:stream/consumers';
import { jsonObjectIn } from '../auth/exchange.ts';
import type { SourceRef } from '../contract/common.ts';
import type { CredentialStatus } from '../contract/credentials.ts';
import { SourcebayError } from '../contract/errors.ts';
import { nameOfNeed } from '../contract/needs.ts';
import type { Host } from '../host/create-host.ts';

type Fields = { name: string; value: string }[];

async function askUnseen(label: string): Promise<string> {
  // With no output stream, a terminal interface echoes nothing.
  const terminal = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(`${label}: `);
  try {
    return await terminal.question('');
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}

/** From a pipe, everything but the final line end; from a terminal, one line that is not shown. */
export async function readSecret(label: string): Promise<string> {
  const secret = process.stdin.isTTY
    ? await askUnseen(label)
    : (await text(process.stdin)).replace(/[\r\n]+$/, '');
  if (!secret.trim()) throw new SourcebayError('INVALID_INPUT', `Nothing was given for ${label} on stdin.`);
  return secret;
}

async function readFields({ scheme, fields }: CredentialStatus): Promise<Fields> {
  const names = fields.map(({ name }) => name);
  if (scheme === 'basic') {
    const [username = '', ...password] = (await readSecret('username:password')).split(':');
    if (password.length === 0) throw new SourcebayError('INVALID_INPUT', 'Give it as username:password.');
    return [
      { name: 'username', value: username },
      { name: 'password', value: password.join(':') },
    ];
  }
  if (names.length === 1 || process.stdin.isTTY) {
    const given: Fields = [];
    for (const name of names) given.push({ name, value: await readSecret(name) });
    return given;
  }
  const table = Object.entries(jsonObjectIn(await readSecret('the keys')) ?? {});
  if (table.length === 0 || table.some(([, value]) => typeof value !== 'string')) {
    throw new SourcebayError(
      'INVALID_INPUT',
      `Give a JSON object of strings, with the keys ${names.join(', ')}.`,
    );
  }
  return table.map(([name, value]) => ({ name, value: String(value) }));
}

export async function setSecret(host: Host, ref: SourceRef, variable?: string): Promise<string> {
  const status = await host.request('credentials.status', ref);
  const { variables } = host.core.sources.workspace(ref.workspace).find(ref.source);
  const missing = status.values.filter(({ state }) => state === 'missing');
  // With nothing else that it could mean, the one value that the source waits for needs no naming.
  const candidates = missing.length > 0 ? missing : status.values;
  const named =
    variable ??
    (candidates.length === 1 && (missing.length > 0 || status.fields.length === 0)
      ? candidates[0]?.need
      : undefined);
  if (named !== undefined) {
    const need = variables.find((candidate) => [named, `env:${named}`, `input:${named}`].includes(candidate));
    const name = nameOfNeed(named);
    const value = await readSecret(name);
    if (need) await host.request('credentials.setValue', { ...ref, need, value });
    else await host.request('credentials.setEnv', { ...ref, name, value });
    return `Stored ${name} for ${ref.source}.`;
  }
  if (status.fields.length === 0) {
    const names = missing.map(({ need }) => nameOfNeed(need)).join(', ');
    const advice =
      status.scheme === 'oauth' && !names
        ? 'Use `sourcebay login`'
        : `Name a variable with --env${names && ` (${names})`}`;
    throw new SourcebayError('INVALID_INPUT', `${ref.source} takes no token of its own. ${advice}.`);
  }
  await host.request('credentials.set', { ...ref, fields: await readFields(status) });
  return `Stored the credential of ${ref.source}, for ${status.destination}.`;
}
