import { ExternalLink } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { useTranslation } from 'react-i18next';
import type { SessionRef } from '../../src/contract/common.ts';
import type { Answer, Pending } from '../../src/contract/pending.ts';
import { useAction } from '../app/host-hooks.ts';
import { useHostState } from '../app/host-state.ts';
import { CredentialQuestion } from '../auth/CredentialQuestion.tsx';
import { desktop, host } from '../bridge/index.ts';
import { ApprovalDetails } from '../chip/ApprovalDetails.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button, type ButtonProps } from '../ui/Button.tsx';
import { CodeBlock } from '../ui/CodeBlock.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { SchemaForm } from '../ui/SchemaForm.tsx';
import { ArgumentList } from './ArgumentList.tsx';
import { focusComposer } from './composer/focus.ts';
import styles from './PendingQuestions.module.css';
import { SessionSourceIcon } from './SessionSourceIcon.tsx';

/** The questions that a session waits on, one at a time. */
export default function PendingQuestions({ session }: { session: SessionRef }): ReactNode {
  const [first, ...rest] = useHostState(({ pending }) => pending).filter(
    ({ sessionId }) => sessionId === session.sessionId,
  );
  return first && <QuestionCard key={first.id} pending={first} more={rest.length} />;
}

function QuestionCard({ pending, more }: { pending: Pending; more: number }): ReactNode {
  const { t } = useTranslation('chat');
  const titleId = useId();
  const { question } = pending;
  const answer = useAction(async (given: Answer) => {
    if (question.kind === 'url' && given.decision === 'allow') await desktop.openExternal(question.url);
    await host.request('pending.answer', { id: pending.id, ...given });
    focusComposer();
  });

  const choice = (decision: Answer['decision'], label: string, props?: ButtonProps): ReactNode => (
    // The second half of a double click would answer the next question unread.
    <Button
      variant={decision === 'allow' ? 'primary' : 'secondary'}
      onClick={(event) => event.detail < 2 && !answer.busy && answer.run({ decision })}
      {...props}
    >
      {label}
    </Button>
  );

  function content(): { body: ReactNode; actions?: ReactNode } {
    switch (question.kind) {
      case 'tool':
        return {
          body: (
            <>
              {question.description && <p className={styles.description}>{question.description}</p>}
              {question.caution && <Notice tone="amber">{t(`question.${question.caution}`)}</Notice>}
              <ArgumentList values={question.arguments} />
            </>
          ),
          actions: (
            <>
              {choice('deny', t('question.deny'))}
              {!question.caution && choice('always', t('question.always'))}
              {choice('allow', t('question.allow'))}
            </>
          ),
        };
      case 'source':
        return {
          body: (
            <>
              <ApprovalDetails approval={question.approval} />
              {question.guide && (
                <Disclosure label={t('question.guide')}>
                  <CodeBlock code={question.guide} />
                </Disclosure>
              )}
            </>
          ),
          actions: (
            <>
              {choice('deny', t('question.deny'))}
              {choice('allow', t('question.approve'))}
            </>
          ),
        };
      case 'credential':
      case 'sign-in':
        return { body: <CredentialQuestion pending={pending} /> };
      case 'form':
        return {
          body: (
            <>
              <p className={styles.message}>{question.message}</p>
              <SchemaForm
                id={`${titleId}-form`}
                keptAs={pending.id}
                schema={question.schema}
                onSubmit={(content) => answer.run({ decision: 'allow', content })}
              />
            </>
          ),
          actions: (
            <>
              {choice('deny', t('question.decline'))}
              <Button variant="primary" type="submit" form={`${titleId}-form`} busy={answer.busy}>
                {t('question.submit')}
              </Button>
            </>
          ),
        };
      case 'url':
        return {
          body: (
            <>
              <p className={styles.message}>{question.message}</p>
              <CodeBlock code={question.url} />
            </>
          ),
          actions: (
            <>
              {choice('deny', t('question.decline'))}
              {choice('allow', t('question.open', { host: URL.parse(question.url)?.host ?? '' }), {
                icon: ExternalLink,
              })}
            </>
          ),
        };
    }
  }

  const { body, actions } = content();
  return (
    <section className={styles.card} aria-labelledby={titleId}>
      <div className={styles.header}>
        <SessionSourceIcon source={question.source} />
        <h2 id={titleId} aria-live="polite">
          {t(`question.${question.kind}`, {
            source: question.source,
            tool: question.kind === 'tool' ? question.tool : '',
          })}
        </h2>
        {more > 0 && <Badge>{t('question.more', { count: more })}</Badge>}
      </div>
      <div className={styles.body} tabIndex={0}>
        {body}
        <FailureNotice failure={answer.failure} />
      </div>
      <div className={styles.actions}>{actions}</div>
    </section>
  );
}
