import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { slotOf, type CredentialId } from '../../../src/vault/entries.ts';
import type { Keychain } from '../../../src/vault/keychain.ts';
import { Vault } from '../../../src/vault/vault.ts';
import { Sandbox } from '../../support/sandbox.ts';

const KEY: CredentialId = { kind: 'model', name: 'provider', destination: 'https://a.example' };
const open = ({ dataFolder, env }: Sandbox, extra = {}, keychain?: Keychain) =>
  new Vault({ dataFolder, env: { ...env, ...extra }, keychain });

it('touches neither disk nor keychain until something is stored', async () => {
  await using sandbox = new Sandbox();
  const vault = open(sandbox, {}, { read: () => expect.unreachable(), write: () => expect.unreachable() });
  expect(await vault.get(KEY)).toBeUndefined();
  await vault.delete(KEY);
  expect(await vault.status()).toEqual({ file: vault.file, count: 0 });
  expect(existsSync(sandbox.dataFolder)).toBe(false);
});

it('is a private file with a lasting header and a fresh IV, and answers only for the right destination', async () => {
  await using sandbox = new Sandbox();
  const vault = open(sandbox);
  await vault.set(KEY, 'planted');
  const first = readFileSync(vault.file);
  await vault.set(KEY, 'planted');
  const second = readFileSync(vault.file);
  expect(second.subarray(0, 64)).toEqual(first.subarray(0, 64));
  expect(second.subarray(64, 76)).not.toEqual(first.subarray(64, 76));
  expect(second.toString('latin1')).not.toMatch(/planted|provider/);
  if (process.platform !== 'win32') expect(statSync(vault.file).mode & 0o777).toBe(0o600);
  expect(await open(sandbox).get(KEY)).toBe('planted');
  expect(await open(sandbox).get({ ...KEY, destination: 'https://b.example' })).toBeUndefined();
});

it('gives back any text under any name', async () => {
  await using sandbox = new Sandbox();
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('__proto__', '', '","', '\ud800'));
  const entry = fc.record({ kind: fc.constant('value' as const), source: text, name: text, value: text });
  const samples = await fc.sample(entry, { seed: 2, numRuns: 200 });
  const expected = new Map(samples.map((sample) => [slotOf(sample), { ...sample }]));
  await open(sandbox).update((entries) => expected.forEach((sample, slot) => entries.set(slot, sample)));
  expect(await open(sandbox).entries()).toEqual(expected);
});

it('reports any change to its bytes as damage, and neither reads nor overwrites them', async () => {
  await using sandbox = new Sandbox();
  const vault = open(sandbox);
  await vault.set(KEY, 'planted');
  const sound = readFileSync(vault.file);
  const flipped = [...sound.keys()].map((at) =>
    Buffer.from(sound.map((byte, index) => (index === at ? byte ^ (1 << (at % 8)) : byte))),
  );
  const cut = [0, 1, 63, 64, 91, 92, sound.length - 1].map((length) => sound.subarray(0, length));
  const noises = await fc.sample(fc.tuple(fc.nat(sound.length), fc.uint8Array({ minLength: 1 })), {
    seed: 3,
    numRuns: 60,
  });
  const spliced = noises.map(([at, noise]) =>
    Buffer.concat([sound.subarray(0, at), noise, sound.subarray(at)]),
  );
  for (const damaged of [...flipped, ...cut, ...spliced]) {
    writeFileSync(vault.file, damaged);
    await expect(vault.set(KEY, 'other')).rejects.toMatchObject({ code: 'VAULT_DAMAGED' });
    expect(readFileSync(vault.file).equals(damaged)).toBe(true);
  }
  await expect(open(sandbox).get(KEY)).rejects.toThrow(/is damaged.*left as it is/);
  writeFileSync(vault.file, sound);
  expect(await vault.get(KEY)).toBe('planted');
});

it('leaves a vault of a later version alone', async () => {
  await using sandbox = new Sandbox();
  const vault = open(sandbox);
  await vault.set(KEY, 'planted');
  const later = readFileSync(vault.file);
  later.writeUInt16BE(2, 8);
  later.writeUInt32BE(crc32(later.subarray(0, 60)), 60);
  writeFileSync(vault.file, later);
  await expect(vault.set(KEY, 'other')).rejects.toMatchObject({ code: 'STORE_TOO_NEW' });
});

it('re-keys from the machine id to a passphrase, and then tells a missing one from a wrong one', async () => {
  await using sandbox = new Sandbox();
  await open(sandbox).set(KEY, 'planted');
  expect((await open(sandbox).status()).keySource).toBe('machine');
  expect((await open(sandbox, { SOURCEBAY_PASSPHRASE: 'caf\u00e9' }).status()).keySource).toBe('passphrase');

  const locked = readFileSync(open(sandbox).file);
  await expect(open(sandbox).set(KEY, 'other')).rejects.toThrow('SOURCEBAY_PASSPHRASE is not set');
  await expect(open(sandbox, { SOURCEBAY_PASSPHRASE: 'cafe' }).set(KEY, 'other')).rejects.toThrow(
    'is not the passphrase',
  );
  expect(readFileSync(open(sandbox).file)).toEqual(locked);
  expect(await open(sandbox, { SOURCEBAY_PASSPHRASE: 'cafe\u0301' }).get(KEY)).toBe('planted');
});

it('does not lock itself with a key that the keychain failed to keep', async () => {
  await using sandbox = new Sandbox();
  await open(sandbox, {}, { read: async () => undefined, write: async () => undefined }).set(KEY, 'planted');
  expect(await open(sandbox).get(KEY)).toBe('planted');
});

it('is not rewritten by a read where the keychain does not work', async () => {
  await using sandbox = new Sandbox();
  const vault = open(sandbox);
  await vault.set(KEY, 'planted');
  const before = readFileSync(vault.file);
  const refuse = () => Promise.reject(new Error('No service'));
  expect(await open(sandbox, {}, { read: refuse, write: refuse }).get(KEY)).toBe('planted');
  expect(readFileSync(vault.file)).toEqual(before);
});

it('starts again with a new key once the vault and its keychain entry are gone', async () => {
  await using sandbox = new Sandbox();
  const kept = new Map<string, string>();
  const keychain: Keychain = {
    read: async (account) => kept.get(account),
    write: async (account, secret) => void kept.set(account, secret),
  };
  const running = open(sandbox, {}, keychain);
  await running.set(KEY, 'first');
  kept.clear();
  rmSync(running.file);
  await running.set(KEY, 'second');
  expect(await open(sandbox, {}, keychain).get(KEY)).toBe('second');
});
