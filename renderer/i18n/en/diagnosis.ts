export default {
  title: 'Connection test',
  description: 'Runs on a connection of its own, so chats are not disturbed.',
  test: 'Test',
  result: 'Test result',
  passed_one: 'Passed: {{count}} tool in {{time}}',
  passed_other: 'Passed: {{count}} tools in {{time}}',
  failedAt: 'Failed at: {{step}}',
  step: { resolve: 'Resolve', spawn: 'Spawn', handshake: 'Handshake', auth: 'Auth', list: 'List' },
  outcome: { passed: 'Passed', failed: 'Failed', skipped: 'Skipped' },
  fact: { target: 'Resolved to', server: 'Server', exitCode: 'Exit code', output: 'Output' },
  hint: {
    'missing-runtime':
      '{{subject}} is not installed, or is not on your shell’s PATH. Install it, or give its full path.',
    'command-has-arguments':
      'The whole command line is in Command. Leave only the program there, and put each argument on its own line under Arguments.',
    'whitespace-in-token':
      '{{subject}} has a stray space or line break, usually from pasting. Enter it again.',
    'wrong-transport': 'The server speaks another transport. Change Transport to {{subject}}.',
    certificate:
      'A company proxy or a self-signed certificate is the usual cause. If its authority is already trusted, check the host name and the expiry date.',
  },
  approve: { title: 'Test {{name}}?', body: 'It is not trusted. The test runs it once and grants nothing.' },
  copyReport: 'Copy report',
  reportCopied: 'Report copied, with secrets masked',
  log: {
    title: 'Live log',
    description: 'Secrets are masked here and in the report.',
    empty: 'Nothing yet. Lines appear once the source starts.',
  },
  console: {
    emptyTitle: 'No tools to call',
    emptyBody: 'Connect this source to try its tools. No model is needed.',
    run: 'Run',
    real: 'This is a real call.',
    cancelled: 'Cancelled. What the tool had already done stays done.',
    result: 'Result',
    error: 'Tool error',
  },
};
