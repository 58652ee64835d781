// The index in the prompt and the search index are kept for as long as a list of tools stays the same array.
import { expect, test } from 'vitest';
import { GatewayTools } from '../../../src/server/gateway/gateway-tools.ts';
import { toolNamed } from '../../fixtures/servers/script.ts';
import { startHost, type TestHost } from '../../support/host.ts';
import { stdioServer } from '../../support/mcp-servers.ts';
import { Sandbox } from '../../support/sandbox.ts';

async function list(host: TestHost, session = host.session) {
  const toolbox = host.core.openToolbox(session);
  return (await toolbox.list(new AbortController().signal).finally(() => toolbox.close())).tools;
}

test('chats and a gateway get the same array until their tools change', async () => {
  await using sandbox = new Sandbox();
  sandbox.write({ '.mcp.json': { mcpServers: { lab: stdioServer(sandbox).entry } } });
  await using host = startHost(sandbox, { forCommand: true });
  await host.trust();
  const first = await list(host);
  expect(await list(host, host.newSession())).toBe(first);

  const narrower = host.newSession();
  await host.request('sources.disconnect', { ...narrower, source: 'lab' });
  expect((await list(host, narrower)).map(({ source }) => source)).not.toContain('lab');
  expect(await list(host)).toBe(first);

  const gateway = new GatewayTools(host.core, sandbox.workspace);
  const listed = await gateway.list();
  expect(await gateway.list()).toBe(listed);
  const described = async (name: string) =>
    gateway.definitionsOf(await gateway.list()).find((tool) => tool.name === name)?.description;
  expect(await described('lab__echo')).toBe('echo');
  await gateway.call('lab__relist', { tools: [toolNamed('echo', 'Redefined')] }, {});
  await expect.poll(() => described('lab__echo')).toBe('Redefined');
});
