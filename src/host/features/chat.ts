import { ChatRunner } from '../../agent/chat/chat-runner.ts';
import { Chat } from '../../agent/chat/chat.ts';
import { sessionFolder } from '../../base/data-folder.ts';
import type { chatMethods } from '../../contract/chat.ts';
import { WORKSPACE_FILES } from '../../contract/attachments.ts';
import type { SessionRef } from '../../contract/common.ts';
import { SourcebayError } from '../../contract/errors.ts';
import { readBlob } from '../../sessions/blobs.ts';
import { exportChat } from '../../sessions/export.ts';
import { listChats, searchChats } from '../../sessions/library.ts';
import type { Feature, HostCore } from '../core.ts';
import { modelsOf } from '../model-directory.ts';
import type { WorkspaceFiles } from '../workspace-files.ts';

export function chatFeature(core: HostCore): Feature<typeof chatMethods> {
  const { dataFolder, clock, redactor } = core;
  const runners = new Map<string, ChatRunner>();
  const folderOf = (ref: SessionRef): string => sessionFolder(dataFolder, ref);

  function runnerOf({ workspace, sessionId }: SessionRef): ChatRunner {
    const ref = { workspace, sessionId };
    const folder = folderOf(ref);
    const runner =
      runners.get(folder) ??
      new ChatRunner(new Chat(ref, folder, clock, core.emit), {
        clock,
        redactor,
        models: modelsOf(core),
        watchQuestions: (listener) =>
          core.questions.changed.on((all) =>
            listener(all.flatMap((asked) => (asked.sessionId === sessionId ? asked.question : []))),
          ),
        openToolbox: () => core.openToolbox(ref),
        readResource: ({ source, uri }) => core.request('resources.read', { ...ref, source, uri }),
      });
    runners.set(folder, runner);
    return runner;
  }

  const filesOf = async (workspace: string): Promise<WorkspaceFiles> =>
    new (await import('../workspace-files.ts')).WorkspaceFiles(core, workspace);

  const withRunning = <Row extends SessionRef>(rows: Row[]): (Row & { running: boolean })[] =>
    rows.map((row) => ({ ...row, running: runners.get(folderOf(row))?.chat.running ?? false }));

  return {
    handlers: {
      'chat.list': async ({ workspace, limit }) => withRunning(await listChats(dataFolder, workspace, limit)),
      'chat.running': () => [...runners.values()].flatMap(({ chat }) => (chat.running ? chat.ref : [])),
      'chat.search': async ({ workspace, query }) =>
        withRunning(await searchChats(dataFolder, workspace, query)),
      'chat.open': (ref) => runnerOf(ref).open(),
      'chat.older': (input) => runnerOf(input).chat.log.page({ from: input.before }),
      async 'chat.readBlob'(input) {
        const content = await readBlob(folderOf(input), input.blob);
        if (!content) throw new SourcebayError('NOT_FOUND', 'That file is no longer in the chat’s folder.');
        return { data: content.toString('base64') };
      },
      'chat.configure': ({ workspace, sessionId, ...settings }) =>
        runnerOf({ workspace, sessionId }).update(
          Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)),
        ),
      'chat.findFiles': async ({ workspace, query }) => (await filesOf(workspace)).find(query),
      async 'chat.send'(input) {
        const { files = [], resources = [] } = Object.groupBy(input.resources, ({ source }) =>
          source === WORKSPACE_FILES ? 'files' : 'resources',
        );
        const read =
          files.length > 0 ? await (await filesOf(input.workspace)).read(files.map(({ uri }) => uri)) : [];
        return runnerOf(input).send({ ...input, resources, attachments: [...input.attachments, ...read] });
      },
      'chat.stop': (ref) => runnerOf(ref).stop(),
      'chat.retry': (ref) => runnerOf(ref).retry(),
      'chat.compact': (ref) => runnerOf(ref).compact(),
      'chat.rename': (input) => runnerOf(input).update({ title: input.title }),
      'chat.export': (input) => exportChat(runnerOf(input).chat.log, input.format),
      async 'chat.delete'(ref) {
        await runnerOf(ref).delete();
        runners.delete(folderOf(ref));
        core.sources.forget(ref);
        core.emit({ name: 'chat.deleted', payload: ref });
      },
    },
    async dispose() {
      await Promise.all([...runners.values()].map((runner) => runner.stop()));
    },
  };
}
