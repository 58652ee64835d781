import type { ResultBlock } from '../../contract/chat-items.ts';
import { messageOf } from '../../contract/errors.ts';
import type { ModelBlock } from '../../contract/tool-result.ts';
import { textResult } from '../../results/own-tool.ts';
import { saveBlob } from '../../sessions/blobs.ts';
import { unfinishedResult } from '../../sessions/items.ts';
import type { CallResult } from '../../sessions/records.ts';
import type { Toolbox, ToolOutcome } from '../toolbox.ts';
import { searchTool, searchTools } from '../tools/tool-search.ts';
import type { ToolShelf } from '../tools/tool-shelf.ts';
import { summariseResult } from './compaction.ts';
import { LiveCall } from './live-call.ts';
import type { AskedCall } from './reply-stream.ts';
import { stamp, type TurnContext } from './turn-context.ts';

const LONGEST_COMPLAINT = 1000;

export interface Step extends TurnContext {
  toolbox: Toolbox;
  shelf: ToolShelf;
  /** Sources whose guide was not in the request that the model answered. */
  unread: Set<string>;
}

const notRun = (reason: string): ToolOutcome => textResult(`Not run. ${reason}`, true);

async function outcomeOf(
  step: Step,
  { call, malformed }: AskedCall,
  hooks: LiveCall['hooks'],
): Promise<ToolOutcome & { state?: 'cancelled' }> {
  const { chat, model, toolbox, shelf, signal } = step;
  const tool = shelf.find(call.name);
  if (tool && tool !== searchTool) shelf.load(tool);
  if (signal.aborted) return notRun('The turn was stopped.');
  if (malformed)
    return notRun(
      `${malformed.slice(0, LONGEST_COMPLAINT).toWellFormed()}\nCall again with a complete JSON object.`,
    );
  if (tool === searchTool) {
    return searchTools(shelf, call.arguments).then(textResult, (error: unknown) => notRun(messageOf(error)));
  }
  if (tool && step.unread.has(tool.source)) {
    const reason = `${tool.source} has a guide, which is now in your instructions. Follow it, and call again.`;
    // Nothing went wrong, so the user is not shown a failure.
    return { ...notRun(reason), state: 'cancelled' };
  }
  const defined = tool && shelf.define(tool);
  if (defined?.problem !== undefined) return notRun(`This tool cannot be used: ${defined.problem}.`);
  return toolbox.call({
    callId: call.itemId,
    name: call.name,
    arguments: defined?.restore(call.arguments) ?? call.arguments,
    mode: chat.saved.mode,
    signal,
    summarize: model.summarizesResults ? (text) => summariseResult(step, text) : undefined,
    ...hooks,
  });
}

async function stored(folder: string, block: ModelBlock): Promise<ResultBlock> {
  if (block.type === 'text') return block;
  return {
    type: 'image',
    blob: await saveBlob(folder, Buffer.from(block.data, 'base64')),
    mimeType: block.mimeType,
  };
}

async function runCall(step: Step, asked: AskedCall): Promise<string | undefined> {
  const { chat, signal } = step;
  const live = new LiveCall(step, asked);
  const outcome = await outcomeOf(step, asked, live.hooks).finally(() => live.end());
  const { durationMs } = live;
  const result: CallResult =
    signal.aborted && outcome.isError
      ? unfinishedResult(durationMs !== undefined)
      : {
          state: outcome.state ?? (outcome.denied ? 'denied' : outcome.isError ? 'error' : 'ok'),
          content: await Promise.all(outcome.content.map((block) => stored(chat.folder, block))),
          files: outcome.files,
        };
  await chat.recordResult(asked.call, asked.at, { ...result, durationMs });
  return outcome.activated;
}

/** Runs a reply's calls side by side. None is still running when it settles. */
export async function runCalls(step: Step, calls: AskedCall[]): Promise<void> {
  step.chat.setActivity('tools');
  const runs = calls.map((asked) => runCall(step, asked));
  await Promise.allSettled(runs);
  for (const source of new Set(await Promise.all(runs))) {
    if (source) await step.chat.record({ kind: 'source_activated', ...stamp(step.clock), source });
  }
}
