import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import path from 'node:path';
import type { Transport } from '@modelcontextprotocol/client';
import { errnoOf } from '../../base/files.ts';
import { programFor } from '../../base/programs.ts';
import { waitAtMost } from '../../base/wait.ts';
import { SourcebayError } from '../../contract/errors.ts';
import { failRequest, handOver, MAX_MESSAGE_BYTES, messageTooLarge } from '../channel.ts';
import type { Channel, ChannelContext } from '../channel.ts';
import { childEnvironment } from '../child-environment.ts';
import type { StdioLaunch } from '../plan.ts';
import { frame, messageReader } from './framing.ts';
import { LineSplitter } from './line-splitter.ts';
import { systemTree, type ProcessTree } from './process-tree.ts';

/** How long a server has to leave by itself once its input is closed. */
const LEAVE_MS = 500;
const BROKEN_PIPE_MS = 1000;
/** How long an exit waits for the last output, which a surviving grandchild can keep open. */
const DRAIN_MS = 150;
const MAX_STDERR_LINE = 64 * 1024;

function spawnFailure({ command, cwd }: StdioLaunch, errno?: string, cause?: unknown): SourcebayError {
  // The message reaches status rows, which show no argument, even one typed into the command.
  const program = path.basename(command.trim().replace(/\s.*/s, ' …'));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    return new SourcebayError('NOT_FOUND', 'The folder that the server should run in does not exist.');
  }
  if (errno === 'ENOENT' || errno === 'ENOTDIR') {
    return new SourcebayError('COMMAND_NOT_FOUND', `The command "${program}" was not found.`, { cause });
  }
  const passing = errno === 'EAGAIN' || errno === 'EMFILE' || errno === 'ENOMEM';
  const message = `The command "${program}" could not be run (${errno ?? 'invalid arguments'}).`;
  return new SourcebayError(passing ? 'PROCESS_EXITED' : 'COMMAND_NOT_PERMITTED', message, { cause });
}

function exitFailure({ exitCode, signalCode }: ChildProcessWithoutNullStreams): SourcebayError {
  return exitCode === null
    ? new SourcebayError('PROCESS_EXITED', `The server was ended by ${signalCode}.`)
    : new SourcebayError('PROCESS_EXITED', `The server exited with code ${exitCode}.`, {
        details: { exitCode },
      });
}

/** A server that is spoken to over its stdin and stdout. */
export class StdioChannel implements Channel {
  /** Old servers may exit on an unknown first request or ignore it, while new ones refuse `initialize` politely. */
  readonly dialects = ['legacy', 'modern'] as const;
  readonly #launch: StdioLaunch;
  readonly #context: ChannelContext;
  #child?: ChildProcessWithoutNullStreams;
  #tree?: ProcessTree;
  /** It has exited, or shown that it will not. */
  readonly #leaving = Promise.withResolvers<unknown>();
  #drained?: Promise<unknown>;
  #attached?: Transport;

  constructor(launch: StdioLaunch, context: ChannelContext) {
    this.#launch = launch;
    this.#context = context;
  }

  async start(): Promise<void> {
    const { command, args, cwd, env, environment } = this.#launch;
    const [{ spawn }, inherited, Tree] = await Promise.all([
      import('cross-spawn'),
      environment(),
      systemTree(),
    ]);
    this.#context.signal.throwIfAborted();
    const tree = (this.#tree = new Tree());
    const childEnv = childEnvironment(inherited, { ...tree.options.env, ...env });
    const program = programFor(command, childEnv);
    if (program === undefined) throw spawnFailure(this.#launch, 'ENOENT');
    try {
      const child = spawn(program, args, {
        cwd,
        env: childEnv,
        detached: tree.options.detached,
        windowsHide: true,
      });
      if (child.pid !== undefined) {
        tree.hold(child.pid);
        this.#adopt(child);
      }
      await once(child, 'spawn');
    } catch (error) {
      throw spawnFailure(this.#launch, errnoOf(error), error);
    }
  }

  async transport(): Promise<Transport> {
    const transport: Transport = {
      start: async () => undefined,
      send: async (message) => {
        this.#child?.stdin.write(frame(message));
        this.#tree?.stir?.();
      },
      close: async () => {
        if (this.#attached !== transport) return;
        this.#attached = undefined;
        transport.onclose?.();
      },
    };
    return (this.#attached = transport);
  }

  async close(): Promise<void> {
    await this.#attached?.close();
    const child = this.#child;
    await this.#tree?.end(async () => {
      child?.stdin.end();
      if (child) await waitAtMost(this.#leaving.promise, LEAVE_MS);
    });
    if (!child) return;
    await this.#drained;
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  }

  #adopt(child: ChildProcessWithoutNullStreams): void {
    const { log, lost } = this.#context;
    this.#child = child;
    child.once('exit', this.#leaving.resolve);
    const stdout = messageReader(MAX_MESSAGE_BYTES, {
      message: (message) => {
        if (this.#attached) handOver(this.#attached, message, this.#context);
        // One that still asks questions has not noticed the end of its input, and would wait for the answer.
        else if (child.stdin.writableEnded && 'method' in message && 'id' in message)
          this.#leaving.resolve(undefined);
      },
      noise: (text) => log('stdout', text),
      dropped: (id) => this.#attached && failRequest(this.#attached, id, messageTooLarge()),
    });
    const toLog = (text: string): void => log('stderr', text);
    const stderr = new LineSplitter(MAX_STDERR_LINE, { line: toLog, overlong: toLog });
    child.stdout.on('data', (chunk: Buffer) => {
      stdout.push(chunk);
      this.#tree?.stir?.();
    });
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));

    // A broken pipe is mostly the first sign of an exit, which says more, so that gets time to arrive.
    const broken = (): void => {
      const error = new SourcebayError('CONNECTION_LOST', 'The server closed its input or output.');
      setTimeout(() => lost(error), BROKEN_PIPE_MS).unref();
    };
    for (const source of [child, child.stdin, child.stdout, child.stderr]) source.on('error', broken);
    child.stdout.on('end', broken);

    this.#drained = new Promise((resolve) => {
      child.on('close', resolve).on('exit', () => setTimeout(resolve, DRAIN_MS).unref());
    }).then(() => {
      stdout.flush();
      stderr.flush();
      lost(exitFailure(child));
    });
  }
}
