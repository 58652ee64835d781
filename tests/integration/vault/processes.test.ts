import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { build } from 'rolldown';
import { expect, it } from 'vitest';
import { Vault } from '../../../src/vault/vault.ts';
import { projectRoot, Sandbox } from '../../support/sandbox.ts';

const SCRIPT = path.join(projectRoot, 'tests/support/auth/vault-process.ts');
const run = async (command: string, args: string[], env: Record<string, string>) =>
  (await promisify(execFile)(command, args, { env })).stdout;

async function expectKept(vault: Vault, names: string[]) {
  const entries = new Map((await vault.entries()).values().map(({ name, value }) => [name, value]));
  expect(names.filter((name) => entries.get(name) !== `secret of ${name}`)).toEqual([]);
}

it('loses no write when three processes make the vault and fill it at once', async () => {
  await using sandbox = new Sandbox();
  const outputs = await Promise.all(
    ['a', 'b', 'c'].map((name) => run(process.execPath, [SCRIPT, 'write', name, '15'], sandbox.env)),
  );
  const names = outputs.join('').trim().split('\n');
  expect(names).toHaveLength(45);
  await expectKept(new Vault(sandbox), names);
});

it('loses nothing that was acknowledged in 200 SIGKILLs during writes', { timeout: 400_000 }, async () => {
  await using scripts = new Sandbox();
  // Bundled, so that each of the 200 starts is short.
  const outfile = path.join(scripts.home, 'writer.mjs');
  await build({
    input: SCRIPT,
    platform: 'node',
    external: ['@napi-rs/keyring'],
    output: { file: outfile, minify: true, codeSplitting: false },
  });

  async function killWriters(rounds: number) {
    await using sandbox = new Sandbox();
    const vault = new Vault(sandbox);
    const env = { ...sandbox.env, NODE_COMPILE_CACHE: scripts.home };
    const acknowledged: string[] = [];
    let caughtWriting = 0;
    for (let round = 0; round < rounds; round++) {
      const writer = spawn(process.execPath, [outfile, 'write', `${round}`, 'Infinity'], {
        env,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const closed = once(writer, 'close');
      await once(
        createInterface({ input: writer.stdout }).on('line', (name) => acknowledged.push(name)),
        'line',
      );
      await sleep(round % 10);
      writer.kill('SIGKILL');
      await closed;
      await expectKept(vault, acknowledged);
      if (existsSync(`${vault.file}.lock`)) caughtWriting++;
    }
    expect(caughtWriting).toBeGreaterThan(rounds / 4);
    await vault.set({ kind: 'model', name: 'last' }, '');
    expect(readdirSync(sandbox.dataFolder).filter((name) => name.startsWith('credentials'))).toEqual([
      'credentials.enc',
    ]);
  }
  await Promise.all([killWriters(100), killWriters(100)]);
});

/** A session bus and an unlocked gnome-keyring of the sandbox's own, with no display to prompt on. */
async function startKeyring(sandbox: Sandbox) {
  const { DISPLAY: _x11, WAYLAND_DISPLAY: _wayland, ...plain } = sandbox.env;
  const own = { ...plain, XDG_RUNTIME_DIR: path.join(sandbox.home, 'run') };
  mkdirSync(own.XDG_RUNTIME_DIR, { mode: 0o700, recursive: true });
  const daemon =
    'printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &';
  const script = `${daemon} echo "$DBUS_SESSION_BUS_ADDRESS"; cat; kill $!`;
  const session = spawn('dbus-run-session', ['--', 'sh', '-c', script], {
    env: own,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  await once(session, 'spawn');
  const [address] = await once(createInterface({ input: session.stdout }), 'line');
  const env = { ...own, DBUS_SESSION_BUS_ADDRESS: address };
  const call = (service: string, ...args: string[]) =>
    run('dbus-send', ['--session', '--print-reply', `--dest=${service}`, ...args], env);
  await expect
    .poll(() => call('org.freedesktop.DBus', '/', 'org.freedesktop.DBus.ListNames'))
    .toContain('org.freedesktop.secrets');
  const login = 'array:objpath:/org/freedesktop/secrets/collection/login';
  return {
    env,
    lock: () =>
      call(
        'org.freedesktop.secrets',
        '/org/freedesktop/secrets',
        'org.freedesktop.Secret.Service.Lock',
        login,
      ),
    async [Symbol.asyncDispose]() {
      session.stdin.end();
      await once(session, 'exit');
    },
  };
}

it.runIf(process.platform === 'linux')(
  're-keys up to gnome-keyring, never back, and is not empty while that is locked',
  async () => {
    await using sandbox = new Sandbox();
    const status = async (env: Record<string, string>) =>
      JSON.parse(await run(process.execPath, [SCRIPT, 'status'], env));
    const passphrase = { SOURCEBAY_PASSPHRASE: 'correct horse' };
    await new Vault(sandbox).set({ kind: 'model', name: 'provider' }, 'planted');
    expect(await status({ ...sandbox.env, ...passphrase })).toMatchObject({
      keySource: 'passphrase',
      count: 1,
    });

    let sealed: Buffer;
    {
      await using keyring = await startKeyring(sandbox);
      expect(await status({ ...keyring.env, ...passphrase })).toMatchObject({
        keySource: 'keychain',
        count: 1,
      });
      sealed = readFileSync(new Vault(sandbox).file);
      expect((await status({ ...sandbox.env, ...passphrase })).error.message).toContain(
        'this session cannot reach',
      );
      await keyring.lock();
      await expect(run(process.execPath, [SCRIPT, 'write', 'late', '1'], keyring.env)).rejects.toThrow(
        /keychain is locked[^]*VAULT_LOCKED/,
      );
    }
    expect(readFileSync(new Vault(sandbox).file)).toEqual(sealed);
    await using nextLogin = await startKeyring(sandbox);
    expect(await status(nextLogin.env)).toMatchObject({ keySource: 'keychain', count: 1 });
  },
);
