import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import pLimit from 'p-limit';
import { sessionsFolder } from '../base/data-folder.ts';
import { errnoOf } from '../base/files.ts';
import type { ChatSummary, SearchHit } from '../contract/chat.ts';
import { sessionRef } from '../contract/common.ts';
import { ChatLog } from './chat-log.ts';
import { proseOf } from './items.ts';

const FILES_AT_ONCE = 8;
const MOST_HITS = 50;
const SNIPPET_BEFORE = 30;
const SNIPPET_LENGTH = 160;

type Stored = Omit<ChatSummary, 'running'>;
type Match = Pick<SearchHit, 'snippet' | 'itemId'>;

const logOf = (dataFolder: string, workspace: string, sessionId: string): ChatLog =>
  new ChatLog(path.join(sessionsFolder(dataFolder, workspace), sessionId));

/** The workspace's logs, the last written first. */
async function logsOf(
  dataFolder: string,
  workspace: string,
): Promise<{ sessionId: string; writtenAt: number }[]> {
  const folder = sessionsFolder(dataFolder, workspace);
  const names = await readdir(folder).catch((error: unknown) => {
    if (errnoOf(error) !== 'ENOENT') throw error;
    return [];
  });
  const ids = names.filter((name) => sessionRef.shape.sessionId.safeParse(name).success);
  const logs = await Promise.all(
    ids.map((sessionId) =>
      stat(new ChatLog(path.join(folder, sessionId)).file).then(
        ({ mtimeMs }) => ({ sessionId, writtenAt: mtimeMs }),
        () => [],
      ),
    ),
  );
  return logs.flat().sort((left, right) => right.writtenAt - left.writtenAt);
}

/** Newest first. A log is written no earlier than its last message, so with a limit the older ones need no reading. */
export async function listChats(dataFolder: string, workspace: string, limit = Infinity): Promise<Stored[]> {
  const unread = await logsOf(dataFolder, workspace);
  let chats: Stored[] = [];
  while (unread[0] && (chats[limit - 1]?.updatedAt ?? -Infinity) < unread[0].writtenAt) {
    const read = await pLimit(FILES_AT_ONCE).map(
      unread.splice(0, limit),
      async ({ sessionId, writtenAt }) => {
        // A chat that cannot be read is still listed; opening it says why.
        const state = await logOf(dataFolder, workspace, sessionId)
          .state()
          .catch(() => undefined);
        return {
          workspace,
          sessionId,
          title: state?.title ?? sessionId,
          updatedAt: state?.updatedAt ?? writtenAt,
        };
      },
    );
    chats = [...chats, ...read].sort((left, right) => right.updatedAt - left.updatedAt).slice(0, limit);
  }
  return chats;
}

function snippetOf(text: string, at: number): string {
  const start = Math.max(0, at - SNIPPET_BEFORE);
  const piece = text.slice(start, start + SNIPPET_LENGTH).replace(/\s+/g, ' ');
  return `${start > 0 ? '…' : ''}${piece}`.toWellFormed();
}

async function findWords(log: ChatLog, title: string, words: string[]): Promise<Match | undefined> {
  const missing = new Set(words.filter((word) => !title.toLowerCase().includes(word)));
  // Most chats are ruled out without being parsed.
  const raw = (await readFile(log.file, 'utf8')).toLowerCase();
  if (![...missing].every((word) => raw.includes(JSON.stringify(word).slice(1, -1)))) return undefined;
  let match: Match | undefined;
  for await (const entry of log.entries()) {
    const text =
      entry.kind === 'user' ? entry.text : entry.kind === 'assistant' ? proseOf(entry, 'text') : '';
    const lower = text.toLowerCase();
    for (const word of words.filter((word) => lower.includes(word))) {
      missing.delete(word);
      match ??= { itemId: entry.id, snippet: snippetOf(text, lower.indexOf(word)) };
    }
    if (match && missing.size === 0) break;
  }
  return missing.size === 0 ? (match ?? { snippet: '' }) : undefined;
}

export async function searchChats(
  dataFolder: string,
  workspace: string,
  query: string,
): Promise<(Stored & Match)[]> {
  const words = query.toLowerCase().match(/\S+/g);
  if (!words) return [];
  const hits: (Stored & Match)[] = [];
  for (const chat of await listChats(dataFolder, workspace)) {
    const log = logOf(dataFolder, workspace, chat.sessionId);
    const match = await findWords(log, chat.title, words).catch(() => undefined);
    if (match && hits.push({ ...chat, ...match }) === MOST_HITS) break;
  }
  return hits;
}
