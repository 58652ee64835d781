import { createInterface } from 'node:readline/promises';
import { messageOf } from '../contract/errors.ts';
import type { HostClient } from '../contract/index.ts';
import type { Answer, Question } from '../contract/pending.ts';
import { tell } from './output.ts';

async function prompt(text: string, withdrawn: AbortSignal): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // While a line is read, Ctrl+C reaches the reader instead of the process.
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    return (await terminal.question(text, { signal: withdrawn })).trim().toLowerCase();
  } catch {
    return '';
  } finally {
    terminal.close();
  }
}

async function decide(question: Question, withdrawn: AbortSignal): Promise<Answer['decision']> {
  const { source } = question;
  if (question.kind !== 'tool' && question.kind !== 'source') {
    const command = { credential: 'secret set', 'sign-in': 'login', form: '', url: '' }[question.kind];
    tell(
      command
        ? `${source} needs you to run: sourcebay ${command} ${source}`
        : `${source} asked for input, which only the app can give.`,
    );
    return 'deny';
  }
  const subject = question.kind === 'tool' ? `call ${question.tool} of ${source}` : `run ${source}`;
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    tell(`There is no terminal to ask whether the model may ${subject}. See --mode.`);
    return 'deny';
  }
  const details =
    question.kind === 'tool'
      ? [JSON.stringify(question.arguments, null, 2)]
      : [
          ...question.approval.lines,
          ...question.approval.variables.map((name) => `reads ${name}`),
          question.guide ?? '',
        ];
  tell([`The model wants to ${subject}:`, ...details].join('\n').trimEnd());
  const rememberable = question.kind === 'tool' && !question.caution;
  const reply = await prompt(`Allow? [y]es, ${rememberable ? '[a]lways, ' : ''}[N]o: `, withdrawn);
  if (rememberable && /^a(lways)?$/.test(reply)) return 'always';
  return /^y(es)?$/.test(reply) ? 'allow' : 'deny';
}

/** Puts the host's questions to the terminal, one at a time. With no terminal, each is denied. */
export function answerQuestions(host: HostClient): void {
  const open = new Map<string, AbortController>();
  let queue = Promise.resolve();
  host.subscribe(({ name, payload }) => {
    if (name !== 'pending.changed') return;
    for (const [id, controller] of open)
      if (!payload.some((pending) => pending.id === id)) controller.abort();
    for (const { id, question } of payload.filter((pending) => !open.has(pending.id))) {
      const controller = new AbortController();
      const { signal } = controller;
      open.set(id, controller);
      queue = queue.then(async () => {
        const decision = signal.aborted ? 'deny' : await decide(question, signal);
        if (!signal.aborted)
          await host.request('pending.answer', { id, decision }).catch((error) => tell(messageOf(error)));
      });
    }
  });
}
