import { expect, test } from 'vitest';
import { Redactor } from '../../../src/base/redaction.ts';
import { SavedOffers } from '../../../src/pool/saved-offers.ts';
import { Sandbox } from '../../support/sandbox.ts';

const plan = { identity: 'one', launch: { kind: 'stdio' } };
const sighting = { identity: 'one', offer: { tools: [], hasResources: false, hasPrompts: false } };
const open = ({ dataFolder }: Sandbox) => new SavedOffers(dataFolder, new Redactor());

test('a list counts at once here, and reaches other processes unasked', async () => {
  await using sandbox = new Sandbox();
  const saved = open(sandbox);
  saved.save(sandbox.workspace, 'a', sighting);
  expect(saved.read(sandbox.workspace, 'a', plan)).toEqual(sighting);
  await expect.poll(() => open(sandbox).read(sandbox.workspace, 'a', plan)).toEqual(sighting);
  await saved.flush();
});

test.for(['waiting', 'being written', 'written'])(
  'a list that is %s is forgotten in every workspace',
  async (moment) => {
    await using sandbox = new Sandbox();
    const saved = open(sandbox);
    saved.save(sandbox.workspace, 'a', sighting);
    const writing = moment === 'waiting' ? undefined : saved.flush();
    await (moment === 'written' ? writing : undefined);
    saved.forget(undefined, 'a');
    expect(saved.read(sandbox.workspace, 'a', plan)).toBeUndefined();
    await saved.flush();
    expect(open(sandbox).read(sandbox.workspace, 'a', plan)).toBeUndefined();
  },
);
