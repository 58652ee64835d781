import { expect, test } from 'vitest';
import { startHost } from '../../support/host.ts';
import { stdioServer } from '../../support/mcp-servers.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { SteppedClock } from '../../support/stepped-clock.ts';

test('while a server is starting, status is pushed four times a second, and promptly again afterwards', async () => {
  await using sandbox = new Sandbox();
  const hung = () => stdioServer(sandbox, { silent: true }).entry;
  sandbox.write({ '.mcp.json': { mcpServers: { a: hung(), b: hung(), c: hung() } } });
  const clock = new SteppedClock();
  await using host = startHost(sandbox, { clock });
  await host.trust();
  await host.request('status.open', { ...host.session, isNew: true });
  const pushedOff = () =>
    host.events
      .findLast(({ name }) => name === 'status.changed')
      ?.payload.rows.flatMap(({ name, state }) => (state === 'off' ? name : []));
  async function disconnect(source: string) {
    await host.request('sources.disconnect', { ...host.session, source });
    clock.advance(15);
  }

  await disconnect('a');
  expect(pushedOff()).toEqual(['a']);
  await disconnect('b');
  expect(pushedOff()).toEqual(['a']);
  clock.advance(250);
  expect(pushedOff()).toEqual(['a', 'b']);
  await disconnect('c');
  expect(pushedOff()).toEqual(['a', 'b', 'c']);
});
