import { once } from 'node:events';
import { appendFileSync, globSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { call } from '../support/model-chat.ts';
import { MODEL_ID, startModelEndpoint } from '../support/model-endpoint.ts';
import { startToolServer } from '../support/model-tools.ts';
import { Sandbox } from '../support/sandbox.ts';
import { launch } from './support/app.ts';
import { chatWindow } from './support/chat-window.ts';

const WINDOW = 16_000;
const jobs = Array.from({ length: 300 }, (_, index) => ({ name: `job_${index}` }));

test('loaded tools and a guide outlast a summary, and the chat outlasts a crash', async () => {
  await using model = await startModelEndpoint({ contextWindow: WINDOW });
  await using server = await startToolServer([...jobs, { name: 'hang' }]);
  await using sandbox = new Sandbox({
    'sources/lab/config.json': {
      name: 'Lab',
      slug: 'lab',
      type: 'mcp',
      mcp: { url: server.declaration.url, authType: 'none' },
    },
    'sources/lab/guide.md': 'Always wear goggles.',
  });
  await using app = await launch(sandbox);
  await app.request('models.save', {
    ...model.provider(),
    models: [{ id: MODEL_ID, contextWindow: WINDOW }],
  });
  await app.request('trust.setWorkspace', { workspace: sandbox.workspace, trusted: true });
  let chat = chatWindow(app.page);
  await expect(chat.chip).toHaveText('MCP 1/1');

  model.reply(
    { calls: [call('job_7')] },
    { calls: [call('job_7')] },
    { text: 'word '.repeat(8000) + 'Done.' },
  );
  await chat.send('Do job 7');
  await expect(chat.transcript.getByRole('group', { name: 'job_7' })).toHaveText([/Not run/, /Waiting/]);
  await chat.button('Allow once').click();
  await expect(chat.replies.last()).toContainText('Done.');
  expect(server.calls).toHaveLength(1);

  const summariseOrCall = ({ tools }: { tools: unknown[] }) => {
    if (tools.length > 0) return { calls: [call('hang')] };
    model.reply(summariseOrCall);
    return { text: 'Job 7 was done.' };
  };
  model.reply(summariseOrCall);
  await chat.send(`Now wait. ${'more '.repeat(2500)}`);
  await expect(chat.button('Earlier messages were summarised')).toBeAttached();
  await chat.button('Allow once').click();
  await expect(chat.toolCard('hang').getByRole('progressbar')).toBeVisible();
  const { system, tools, messages } = model.requests[model.requests.length - 1];
  expect(system).toContain('Always wear goggles.');
  expect(tools.map(({ name }) => name).filter((name) => name.includes('job'))).toEqual(['mcp__lab__job_7']);
  expect(messages[0].text).toContain('Job 7 was done.');

  const crashed = app.electron.process();
  crashed.kill('SIGKILL');
  await once(crashed, 'exit');
  appendFileSync(globSync(`${sandbox.dataFolder}/workspaces/*/sessions/*/chat.jsonl`)[0], '{"version":1,"ty');
  await using again = await launch(sandbox);
  chat = chatWindow(again.page);
  await chat.button('Do job 7').click();
  await expect(chat.toolCard('hang')).toContainText('Outcome unknown');
  await expect(chat.transcript).toContainText('One line of this chat’s file could not be read');
  await chat.button('Continue').click();
  await expect(chat.replies.last()).toContainText('Results: Outcome unknown');
  expect(server.calls).toHaveLength(2);
  expect([...again.errors, ...model.rejections]).toEqual([]);
});
