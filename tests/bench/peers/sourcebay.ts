import { sessionFolder } from '../../../src/base/data-folder.ts';
import type { SessionRef } from '../../../src/contract/common.ts';
import { createHost } from '../../../src/host/create-host.ts';
import { guardResult } from '../../../src/results/guard.ts';
import type { Entrant } from './contender.ts';

/** The whole host, from reading the declarations on. The workspace must be trusted already. */
export const sourcebay: Entrant = async ({ env, workspace, servers, connect, preload }) => {
  if (preload)
    await Promise.all([import('../../../src/pool/handshake.ts'), import('../../../src/net/routes.ts')]);
  const host = createHost({ env, forCommand: true });
  const { pool, redactor, dataFolder, openToolbox } = host.core;
  const { signal } = new AbortController();
  const mask = (text: string) => redactor.mask(text);
  let session: SessionRef;
  let folder: string | undefined;
  let sessions = 0;
  return {
    async openSession() {
      session = { workspace, sessionId: `chat-${process.pid}-${++sessions}` };
      folder = undefined;
      if (connect) {
        await host.core.sources.session(session).follow('now', Object.keys(servers));
        await Promise.all(Object.keys(servers).map((name) => pool.settled(session, name, Infinity)));
      }
      const { tools } = await openToolbox(session).list(signal);
      return tools.filter(({ source }) => source in servers).length;
    },
    async call(source, tool, input) {
      const raw = await pool.callTool(session, source, tool, input, { signal });
      folder ??= sessionFolder(dataFolder, session);
      const result = await guardResult(raw, { source, folder, mask, signal });
      if (result.isError) throw new Error(JSON.stringify(result.content));
    },
    close: () => host.dispose(),
  };
};
