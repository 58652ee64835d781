import { CircleCheck, CircleDashed, CircleX, Lightbulb } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useCause } from '../i18n/use-cause.ts';
import { formatDuration } from '../ui/format.ts';
import { FailureNotice } from '../ui/Notice.tsx';
import styles from './Diagnosis.module.css';
import type { Test } from './use-test.tsx';

const OUTCOMES = {
  passed: { Icon: CircleCheck, tone: 'green' },
  failed: { Icon: CircleX, tone: 'red' },
  skipped: { Icon: CircleDashed, tone: 'grey' },
};

export function TestResult({
  test: { report, failure },
  action,
}: {
  test: Test;
  action?: ReactNode;
}): ReactNode {
  const { t } = useTranslation(['diagnosis', 'errors']);
  const causeOf = useCause();
  if (!report) return <FailureNotice failure={failure} actions={action} />;

  const { steps, error, hints, server } = report;
  const failed = steps.find(({ outcome }) => outcome === 'failed')?.step;
  const advice = hints.map(({ code, subject }) =>
    t(`hint.${code}`, { subject: code === 'wrong-transport' ? subject?.toUpperCase() : subject }),
  );
  if (advice.length === 0 && error && !report.stderr) advice.push(t(`errors:${error.code}.next`));
  const facts = {
    target: report.target,
    server: server && `${server.name} ${server.version} · MCP ${server.protocol}`,
    exitCode: report.exitCode,
    output: report.ok ? undefined : report.stderr,
  };

  return (
    <section className={styles.result} aria-label={t('result')}>
      <div className={styles.verdict}>
        <strong role="status">
          {report.ok
            ? t('passed', { count: report.tools.length, time: formatDuration(report.durationMs) })
            : t('failedAt', { step: t(`step.${failed ?? 'resolve'}`) })}
        </strong>
        <ol className={styles.steps}>
          {steps.map(({ step, outcome }) => {
            const { Icon, tone } = OUTCOMES[outcome];
            return (
              <li key={step} data-tone={tone}>
                <Icon role="img" aria-label={t(`outcome.${outcome}`)} />
                {t(`step.${step}`)}
              </li>
            );
          })}
        </ol>
        {action}
      </div>
      {error && <p>{causeOf(error.message)}</p>}
      {advice.map((text) => (
        <p key={text} className={styles.advice}>
          <Lightbulb />
          {text}
        </p>
      ))}
      <dl className={styles.facts}>
        {Object.entries(facts).map(
          ([name, value]) =>
            value !== undefined &&
            value !== '' && (
              <div key={name}>
                <dt>{t(`fact.${name as keyof typeof facts}`)}</dt>
                <dd>
                  <code>{value}</code>
                </dd>
              </div>
            ),
        )}
      </dl>
    </section>
  );
}
