import { rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { MASK } from '../../../src/base/redaction.ts';
import { startChat } from '../../support/model-chat.ts';
import { MODEL_KEY } from '../../support/model-endpoint.ts';

const PRIVATE = ['.env', '.mcp.json', 'build/plan.js', 'keys/plan.pem', '.git/plan'];

async function project() {
  const chat = await startChat({
    files: () => ({
      ...Object.fromEntries(PRIVATE.map((name) => [name, '{}'])),
      '.gitignore': 'build/\n',
      'old-plan.txt': 'Old',
      'plans/budget.csv': '1,2',
      'docs/deep/Plan B.md': `Ship it with ${MODEL_KEY}`,
      '文档/计划.md': '计划',
    }),
  });
  const { workspace, home } = chat.sandbox;
  chat.sandbox.write({ [path.join(home, 'outside/plan.txt')]: 'Outside' });
  symlinkSync(path.join(home, 'outside'), path.join(workspace, 'linked'));
  symlinkSync('.env', path.join(workspace, 'plan-link'));
  return {
    ...chat,
    find: (query: string) => chat.host.request('chat.findFiles', { workspace, query }),
    mention: (uri: string) => chat.say('Read it', { resources: [{ source: 'workspace', uri, name: uri }] }),
  };
}

test('files are found by name before folder, and never a private, ignored or outside one', async () => {
  await using chat = await project();
  expect(await chat.find('plan')).toEqual(['docs/deep/Plan B.md', 'old-plan.txt', 'plans/budget.csv']);
  for (const query of ['./docs/deep/', 'docs\\deep\\pl', 'deep/plan'])
    expect(await chat.find(query)).toEqual(['docs/deep/Plan B.md']);
  expect(await chat.find('计划')).toEqual(['文档/计划.md']);
  expect(await chat.find('')).toHaveLength(5);
  const elsewhere = ['linked/', '../', `${chat.sandbox.home}/outside/`];
  for (const query of [...PRIVATE, 'build/', ...elsewhere]) expect(await chat.find(query)).toEqual([]);
});

test('a mentioned file is attached with known secrets masked, and any other is refused by name', async () => {
  await using chat = await project();
  const [message] = await chat.mention('docs/deep/Plan B.md');
  expect(message).toMatchObject({ attachments: [{ name: 'docs/deep/Plan B.md' }] });
  expect(chat.model.requests[0].messages[0].text).toContain(`Ship it with ${MASK}`);

  rmSync(path.join(chat.sandbox.workspace, 'old-plan.txt'));
  for (const name of [...PRIVATE, 'plan-link', 'linked/plan.txt', 'old-plan.txt', 'docs'])
    await expect(chat.mention(name)).rejects.toThrow(name);
  expect(chat.model.requests).toHaveLength(1);
});
