import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { admit } from '../../../src/policy/admission.ts';
import { approvalView, grantFor } from '../../../src/policy/approval.ts';
import { chipOf } from '../../../src/policy/chip.ts';
import { gate } from '../../../src/policy/gate.ts';
import { proxyToolName } from '../../../src/pool/tool-names.ts';
import { allowanceOf, openSettings } from '../../../src/settings/settings.ts';

const stdio = (args = [], env = {}, fingerprint = 'now') => ({
  name: 'notes',
  scope: 'workspace',
  endpoint: { transport: 'stdio', command: 'npx', args, env },
  auth: { kind: 'none' },
  rules: { enabled: true },
  variables: [],
  fingerprint,
});

test('a source runs only under a layer of trust or a matching approval, and never past a veto', async () => {
  const flags = [
    'all',
    'trusted',
    'parentTrusted',
    'held',
    'enabled',
    'local',
    'disconnected',
    'leftOff',
    'picked',
  ];
  const approval = fc.constantFrom(undefined, 'now', 'earlier');
  const facts = fc.record({
    ...Object.fromEntries(flags.map((flag) => [flag, fc.boolean()])),
    stored: approval,
    session: approval,
  });
  const blank = openSettings('absent').read();
  await fc.assert(
    fc.property(facts, (is) => {
      const when = (flag, value) => (flag ? [value] : []);
      const settings = {
        ...blank,
        trustMode: is.all ? 'all' : 'manual',
        trustedWorkspaces: [...when(is.trusted, '/code/app'), ...when(is.parentTrusted, '/code')],
      };
      const allowance = {
        ...allowanceOf(blank, '/code/app'),
        allowMcp: when(is.stored, { name: 'notes', fingerprint: is.stored }),
        held: when(is.held, 'now'),
        offByDefault: when(is.leftOff, 'notes'),
        localMcpEnabled: is.local,
      };
      const selection = {
        disconnected: new Set(when(is.disconnected, 'notes')),
        picked: new Set(when(is.picked, 'notes')),
        grants: new Map(when(is.session, ['notes', { fingerprint: is.session }])),
      };
      const admission = admit(
        { ...stdio(), rules: { enabled: is.enabled } },
        { settings, allowance },
        selection,
      );
      const byPolicy = ((is.all || is.trusted) && !is.held) || is.stored === 'now';
      const wanted = is.session === 'now' || (byPolicy && (is.picked || !is.leftOff));
      expect(admission.verdict === 'run').toBe(is.enabled && is.local && !is.disconnected && wanted);
      if (admission.verdict === 'run') expect(admission.by).toBe(byPolicy ? 'policy' : 'session');
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.each([
  ['read-only', undefined, true, false, 'refuse'],
  ['read-only', 'hinted', false, false, 'ask'],
  ['read-only', 'hinted', true, false, 'run'],
  ['read-only', 'own', false, false, 'run'],
  ['read-only', 'own', false, true, 'ask'],
  ['ask', undefined, false, false, 'ask'],
  ['ask', 'hinted', false, false, 'ask'],
  ['ask', 'own', false, false, 'run'],
  ['ask', undefined, true, false, 'run'],
  ['ask', undefined, true, true, 'ask'],
  ['allow-all', undefined, false, false, 'run'],
  ['allow-all', undefined, true, true, 'ask'],
])('the gate in %s, read %s, allowed %s, cautious %s: %s', (mode, read, allowed, cautious, verdict) => {
  expect(gate({ mode, read, allowed, cautious })).toBe(verdict);
});

test.each([
  [[], 'grey'],
  [['standby', 'off'], 'grey'],
  [['connected', 'pending'], 'grey'],
  [['connected', 'standby', 'off'], 'green'],
  [['connected', 'reconnecting'], 'amber'],
  [['unauthorized', 'invalid'], 'red'],
])('rows %j make the chip %s', (states, tone) => {
  const builtIn = { name: 'workspace', scope: 'builtin', state: 'connected' };
  expect(chipOf([builtIn, ...states.map((state, name) => ({ name, state }))])).toMatchObject({
    tone,
    declared: states.length,
  });
});

test('an approval shows the whole command and hidden characters, and stores no literal secret', () => {
  const args = [
    '--token',
    'planted-one',
    '--api-key=planted-two',
    'Authorization: Bearer planted-three',
    'a\u202Eb',
  ];
  const source = stdio(args, {
    API_KEY: 'planted-four',
    OTHER_KEY: '${KEY}',
    DB: 'pg://me:planted-five@db/x',
    NODE_OPTIONS: '-r x',
  });
  const { lines } = approvalView(source);
  expect(lines[0]).toBe(
    'command: npx --token planted-one --api-key=planted-two "Authorization: Bearer planted-three" "a\\u{202e}b"',
  );
  expect(lines).toEqual(expect.arrayContaining(['env: OTHER_KEY=${KEY}', 'env: NODE_OPTIONS="-r x"']));
  expect(lines.slice(1).join()).not.toContain('planted');
  expect(JSON.stringify(grantFor(source))).not.toContain('planted');
});

test('a voided approval differs only in the lines that changed', () => {
  const earlier = grantFor(stdio(['--token', 'planted-one'], { KEY: 'first-value', MODE: 'a' }, 'earlier'));
  const { lines, previous } = approvalView(
    stdio(['--token', 'planted-one'], { KEY: 'other-value', MODE: 'a' }),
    earlier,
  );
  expect(lines.map((line, index) => line === previous[index])).toEqual([true, false, true]);
});

test('tool names are accepted by every provider, and no two tools share one', async () => {
  const part = fc.string({
    unit: fc.constantFrom('a', 'b', '_', '__', '.', '笔', 'x'.repeat(30)),
    minLength: 1,
    maxLength: 4,
  });
  await fc.assert(
    fc.property(
      fc.uniqueArray(fc.tuple(part, part), { selector: String, minLength: 60, maxLength: 80 }),
      (pairs) => {
        const names = pairs.map(([slug, tool]) => proxyToolName(slug, tool));
        for (const name of names) expect(name).toMatch(/^[a-zA-Z][a-zA-Z0-9_-]{0,63}$/);
        expect(new Set(names).size).toBe(pairs.length);
      },
    ),
    { seed: 2 },
  );
  expect(proxyToolName('everything', 'get-sum')).toBe('mcp__everything__get-sum');
});
