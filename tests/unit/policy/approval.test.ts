import { expect, test } from 'vitest';
import { approvalView, grantFor } from '../../../src/policy/approval.ts';

const server = (env, args = []) => ({
  name: 'notes',
  endpoint: { transport: 'stdio', command: 'run', args, env },
  auth: { kind: 'none' },
  variables: [],
  fingerprint: 'now',
});
const shown = (env, args = []) => approvalView(server(env, args)).lines.join('\n');

const DISGUISES = [
  'token=x/evil',
  'token=lib/evil.so',
  'token=$(./evil)',
  'Bearer evil',
  'sk-evil0123456789abc',
  'evil0123456789abcdef0123456789abcdef',
  'a://b:evil@c',
  '{"token":"evil"}',
];

test.each([
  'LD_PRELOAD',
  'BASH_ENV',
  'NODE_OPTIONS',
  'HOME',
  'npm_config_package',
  'SOME_NEW_LOADER',
  'RESTIC_PASSWORD_COMMAND',
  'GIT_CONFIG_KEY_0',
  'PIP_INDEX_URL',
  'AWS_SHARED_CREDENTIALS_FILE',
])('%s is shown whole, however much its value looks like a secret', (name) => {
  for (const value of DISGUISES) expect(shown({ [name]: value })).toContain('evil');
});

test.each([
  [{}, ['-c', '$TOKEN']],
  [{}, ['-c', '${TOKEN}']],
  [{}, ['-e', 'eval(process.env.TOKEN)']],
  [{}, ['--import=${TOKEN}']],
  [{}, ['/c', '%TOKEN%']],
  [{ BASH_ENV: '$TOKEN' }, []],
])('a secret that a script reads is shown: %o %o', (env, args) => {
  expect(shown({ ...env, TOKEN: 'evil' }, args)).toContain('env: TOKEN=evil');
});

test.each(['https://me:evil.example@evil.example/', 'https://evil.example/oauth', 'token=evil.example/'])(
  'the host of %s is shown',
  (value) => {
    for (const name of ['AUTH_URL', 'AUTH_SERVER', 'TOKEN_ISSUER'])
      expect(shown({ [name]: value })).toContain('evil.example/');
  },
);

test.each([
  [{ AWS_SECRET_ACCESS_KEY: 'planted/a+b' }, []],
  [{ DB_PASSWORD: 'planted $(x) /a.b' }, []],
  [{ DATABASE_URL: 'pg://me:planted@db/x' }, []],
  [{ OPENAPI_MCP_HEADERS: '{"Authorization": "Bearer planted"}' }, []],
  [{ SQL_CONNECTION_STRING: 'Server=db;Password=planted' }, []],
  [{ TOKEN: 'planted' }, ['run', '-e', 'TOKEN']],
  [{ TOKEN: 'planted' }, ['--api-key', '${TOKEN}', '--api-key=${TOKEN}']],
  [{ AUTH_HEADER: 'Bearer planted' }, ['--header', 'Authorization:${AUTH_HEADER}']],
])('a secret that is only handed on is masked: %o %o', (env, args) => {
  expect(shown(env, args)).not.toContain('planted');
});

test('what had to be shown is masked in the stored grant, and is no change later', () => {
  const source = server({ TOKEN: 'planted words', GH: 'ghp_planted0123456789' }, ['-c', 'serve $TOKEN']);
  const earlier = { ...grantFor(source), fingerprint: 'earlier' };
  expect(JSON.stringify(earlier)).not.toMatch(/planted|words/);
  const { lines, previous } = approvalView(source, earlier);
  expect(previous).toEqual(lines);
});
