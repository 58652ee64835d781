import { lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** By then a program that stays has run most of what it needs at a start. */
const SETTLED_MS = 10_000;
/** A run shorter than this is not held up in order to add to a cache that it found. */
const SHORT_RUN_S = 0.5;
const CHECKSUM_BYTES = 4;

interface Chunk {
  script: Script;
  cacheFile: string;
  cachedBytes: number;
}

/** A temporary folder that no other user can have filled. */
function cacheFolder(): string | undefined {
  const user = process.getuid?.();
  const folder = path.join(tmpdir(), `sourcebay-code-${user ?? 'cache'}`);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return user === undefined || lstatSync(folder).uid === user ? folder : undefined;
  } catch {
    return undefined;
  }
}

/** V8 does not check what it is given, and would crash on a damaged file. */
function readCache(file: string): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    const code = bytes.subarray(0, -CHECKSUM_BYTES);
    return bytes.readUInt32LE(code.length) === crc32(code) ? code : undefined;
  } catch {
    return undefined;
  }
}

function saveIfGrown(chunk: Chunk): void {
  const code = chunk.script.createCachedData();
  if (code.length <= chunk.cachedBytes) return;
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(code));
  const draft = `${chunk.cacheFile}.${process.pid}`;
  try {
    writeFileSync(draft, Buffer.concat([code, checksum]));
    renameSync(draft, chunk.cacheFile);
  } catch {
    // It only saves time.
  }
}

/**
 * Keeps V8's compiled code for the bundle's chunks between runs. Node's own cache is written before any code has
 * run, so it lacks the functions, which V8 compiles at their first call. A chunk's name holds a hash of its text.
 */
export function keepCompiledCode(): void {
  const folder = cacheFolder();
  if (!folder) return;
  const chunks: Chunk[] = [];
  const { extensions } = createRequire(import.meta.filename);
  const loadAsUsual = extensions['.js'];
  extensions['.js'] = (module, filename) => {
    if (path.dirname(filename) !== import.meta.dirname) return loadAsUsual(module, filename);
    const cacheFile = path.join(folder, `${path.basename(filename, '.js')}-${process.versions.v8}`);
    const cachedData = readCache(cacheFile);
    const script = new Script(Module.wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
    chunks.push({
      script,
      cacheFile,
      cachedBytes: script.cachedDataRejected ? 0 : (cachedData?.length ?? 0),
    });
    const require = module.require.bind(module);
    script.runInThisContext()(module.exports, require, module, filename, import.meta.dirname);
  };

  let settled = 0;
  setTimeout(() => {
    chunks.forEach(saveIfGrown);
    settled = chunks.length;
  }, SETTLED_MS).unref();
  process.on('exit', () => {
    const isShort = process.uptime() < SHORT_RUN_S;
    for (const chunk of chunks.slice(settled)) if (!isShort || !chunk.cachedBytes) saveIfGrown(chunk);
  });
}
