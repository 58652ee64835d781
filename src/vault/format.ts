import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { KeySource } from '../contract/credentials.ts';
import { SourcebayError } from '../contract/errors.ts';

// magic (8) | version (2) | flags (2) | salt (32) | key check (16) | CRC-32 (4) | IV (12) | tag (16) | ciphertext
const MAGIC = Buffer.from('SRCBAYV\0');
const VERSION = 1;
const AT = { version: 8, flags: 10, salt: 12, keyCheck: 44, checksum: 60, iv: 64, tag: 76, ciphertext: 92 };

/** Weakest first. A vault's flags are the index of its key source. */
export const KEY_SOURCES: readonly KeySource[] = ['machine', 'passphrase', 'keychain'];
export const SALT_BYTES = AT.keyCheck - AT.salt;

export interface VaultHeader {
  source: KeySource;
  salt: Buffer;
}

export interface VaultKey extends VaultHeader {
  bytes: Buffer;
}

function damaged(file: string, cause: string): SourcebayError {
  const advice = 'It was left as it is. Restore it from a backup, or move it away to start again.';
  return new SourcebayError('VAULT_DAMAGED', `The vault ${file} is damaged: ${cause}. ${advice}`);
}

/** Tells a wrong key from a damaged file, which the GCM tag alone cannot. */
function keyCheck(key: VaultKey): Buffer {
  return createHmac('sha256', key.bytes)
    .update('key check')
    .digest()
    .subarray(0, AT.checksum - AT.keyCheck);
}

export function readHeader(file: string, content: Buffer): VaultHeader {
  if (content.length < AT.ciphertext) throw damaged(file, 'it is cut short');
  if (!content.subarray(0, AT.version).equals(MAGIC))
    throw damaged(file, 'it does not start as a vault does');
  if (content.readUInt32BE(AT.checksum) !== crc32(content.subarray(0, AT.checksum))) {
    throw damaged(file, 'its header fails its checksum');
  }
  const source = KEY_SOURCES[content.readUInt16BE(AT.flags)];
  if (content.readUInt16BE(AT.version) > VERSION || !source) {
    throw new SourcebayError('STORE_TOO_NEW', `${file} needs a newer version of Sourcebay.`);
  }
  return { source, salt: content.subarray(AT.salt, AT.keyCheck) };
}

export function fits(key: VaultKey, content: Buffer): boolean {
  return keyCheck(key).equals(content.subarray(AT.keyCheck, AT.checksum));
}

export function seal(key: VaultKey, text: string): Buffer {
  const header = Buffer.alloc(AT.iv);
  MAGIC.copy(header);
  header.writeUInt16BE(VERSION, AT.version);
  header.writeUInt16BE(KEY_SOURCES.indexOf(key.source), AT.flags);
  key.salt.copy(header, AT.salt);
  keyCheck(key).copy(header, AT.keyCheck);
  header.writeUInt32BE(crc32(header.subarray(0, AT.checksum)), AT.checksum);
  const iv = randomBytes(AT.tag - AT.iv);
  const cipher = createCipheriv('aes-256-gcm', key.bytes, iv).setAAD(header);
  const ciphertext = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
  return Buffer.concat([header, iv, cipher.getAuthTag(), ciphertext]);
}

export function unseal(file: string, key: VaultKey, content: Buffer): string {
  const decipher = createDecipheriv('aes-256-gcm', key.bytes, content.subarray(AT.iv, AT.tag))
    .setAAD(content.subarray(0, AT.iv))
    .setAuthTag(content.subarray(AT.tag, AT.ciphertext));
  try {
    return Buffer.concat([decipher.update(content.subarray(AT.ciphertext)), decipher.final()]).toString();
  } catch {
    throw damaged(file, 'its content fails its integrity check');
  }
}
