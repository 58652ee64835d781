import { expect, test } from '@playwright/test';
import { PNG } from 'pngjs';
import { startModelEndpoint } from '../support/model-endpoint.ts';
import { pdfOf } from '../support/pdf.ts';
import { Sandbox } from '../support/sandbox.ts';
import { launch } from './support/app.ts';
import { chatWindow } from './support/chat-window.ts';

// A thread loads its own file from the bundle, which only the built app can show to work.
test('searching, reading YAML and a PDF, shrinking an image and querying a result work in the built app', async () => {
  await using sandbox = new Sandbox({
    'api.yaml': 'openapi: 3.0.0\npaths: {/tides: {get: {operationId: tides}}}',
    'wide.png': PNG.sync.write(new PNG({ width: 2400, height: 10 })),
    'long.json': JSON.stringify(Array.from({ length: 20_000 }, (_, n) => n)),
  });
  await using app = await launch(sandbox);
  await using model = await startModelEndpoint();
  await app.request('models.save', model.provider('anthropic'));
  const call = (name: string, input: object) => ({ calls: [{ name, arguments: input }] });
  model.reply(
    call('mcp__workspace__search', { pattern: 'tid+es' }),
    call('mcp__workspace__read', { path: 'wide.png' }),
    call('mcp__workspace__read', { path: 'long.json' }),
    ({ results }) => call('result_query', { id: /id "(.*?)"/.exec(results[0])?.[1], path: '$[-1]' }),
  );
  const lease = { name: 'lease.pdf', mimeType: 'application/pdf', buffer: Buffer.from(pdfOf('Rent is due')) };
  await app.page.locator('input[type=file]').setInputFiles(lease);
  await expect(chatWindow(app.page).button('Remove lease.pdf')).toBeVisible();
  await chatWindow(app.page).converse('Look around', /1 found.*19999/s);
  expect(model.requests[0].messages[0].text).toContain('Rent is due');
  expect(model.requests[1].results[0]).toContain('api.yaml:2');
  expect(JSON.stringify(model.requests[2].body)).toContain('"media_type":"image/jpeg"');
  const described = await app.request('operations.describe', {
    workspace: sandbox.workspace,
    openapi: 'api.yaml',
  });
  expect(described.operations).toMatchObject([{ id: 'tides' }]);
});
