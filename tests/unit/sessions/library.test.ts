import { randomUUID } from 'node:crypto';
import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NO_USAGE } from '../../../src/agent/chat/chat.ts';
import { sessionFolder } from '../../../src/base/data-folder.ts';
import { ChatLog } from '../../../src/sessions/chat-log.ts';
import { listChats } from '../../../src/sessions/library.ts';
import { Sandbox } from '../../support/sandbox.ts';

test('a limited list is the start of the whole one, also where old chats were renamed lately', async () => {
  await using sandbox = new Sandbox();
  const { dataFolder, workspace } = sandbox;
  for (let second = 1; second <= 9; second++) {
    const log = new ChatLog(sessionFolder(dataFolder, { workspace, sessionId: randomUUID() }));
    const settings = { mode: 'ask' as const, thinking: 'off' as const, usage: NO_USAGE, loaded: [] };
    await log.append({ type: 'state', state: { ...settings, title: `${second}`, updatedAt: second * 1000 } });
    if (second > 3) utimesSync(log.file, second, second);
  }
  for (const limit of [1, 2, 4, 9, 20, undefined]) {
    const titles = (await listChats(dataFolder, workspace, limit)).map(({ title }) => title);
    expect(titles).toEqual([...'987654321'].slice(0, limit));
  }
});
