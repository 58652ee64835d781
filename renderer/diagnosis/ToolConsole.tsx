import { Play, SquareTerminal } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SessionRef } from '../../src/contract/common.ts';
import type { ToolProgress, ToolResult } from '../../src/contract/tool-result.ts';
import type { ToolView } from '../../src/contract/tools.ts';
import { onHostEvent, useAction } from '../app/host-hooks.ts';
import { host } from '../bridge/index.ts';
import { CallProgress } from '../chat/CallProgress.tsx';
import PendingQuestions from '../chat/PendingQuestions.tsx';
import { ToolResultView } from '../chat/ToolResultView.tsx';
import { FilterInput, NoMatch } from '../chip/FilterInput.tsx';
import { filterTools, type LoadedRow } from '../chip/rows.ts';
import { useTools } from '../chip/use-tools.ts';
import { VirtualList } from '../chip/VirtualList.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { formatDuration } from '../ui/format.ts';
import { Row, Stack } from '../ui/Layout.tsx';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { randomId } from '../ui/random-id.ts';
import { SchemaForm } from '../ui/SchemaForm.tsx';
import { Loading } from '../ui/Spinner.tsx';
import styles from './ToolConsole.module.css';

const keyOf = (tool: ToolView): string => tool.name;
const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

/** Calls a tool from a form, with no model. */
export default function ToolConsole({ session, row }: { session: SessionRef; row: LoadedRow }): ReactNode {
  const { t } = useTranslation(['diagnosis', 'chip']);
  const { data, failure } = useTools(session, row);
  const [filter, setFilter] = useState('');
  const [picked, setPicked] = useState<string>();
  const tools = useMemo(() => data?.filter((tool) => !tool.disabledByProject && !tool.off), [data]);
  const shown = useMemo(() => filterTools(tools ?? [], filter), [tools, filter]);

  if (failure) return <FailureNotice failure={failure} />;
  if (!tools) return <Loading />;
  const current = tools.find((tool) => tool.name === picked) ?? tools[0];
  if (!current) {
    return (
      <EmptyState icon={SquareTerminal} title={t('console.emptyTitle')}>
        {t('console.emptyBody')}
      </EmptyState>
    );
  }

  return (
    <div className={styles.console}>
      <div className={styles.picker}>
        <Row>
          <FilterInput label={t('chip:filterTools')} value={filter} onChange={setFilter} />
        </Row>
        {shown.length === 0 && <NoMatch filter={filter} />}
        <VirtualList
          arrows
          label={t('chip:toolsOf', { name: row.name })}
          items={shown}
          keyOf={keyOf}
          itemHeight={28}
          current={current.name}
        >
          {(tool, tabIndex) => (
            <button
              type="button"
              className={styles.choice}
              tabIndex={tabIndex}
              aria-current={tool === current}
              title={tool.tool}
              onClick={() => setPicked(tool.name)}
            >
              <code className="truncate">{tool.tool}</code>
            </button>
          )}
        </VirtualList>
      </div>
      <ToolCall key={current.name} session={session} tool={current} />
    </div>
  );
}

function ToolCall({ session, tool }: { session: SessionRef; tool: ToolView }): ReactNode {
  const { t } = useTranslation(['diagnosis', 'common']);
  const callId = useRef('');
  const runButton = useRef<HTMLButtonElement>(null);
  const [outcome, setOutcome] = useState<{ result: ToolResult; ms: number }>();
  const [progress, setProgress] = useState<ToolProgress>();
  useEffect(
    () =>
      onHostEvent(
        'tools.progressed',
        ({ callId: id, ...latest }) => id === callId.current && setProgress(latest),
      ),
    [],
  );
  const call = useAction(async (values: Record<string, unknown>) => {
    setOutcome(undefined);
    setProgress(undefined);
    const start = performance.now();
    callId.current = randomId();
    const result = await host.request('tools.call', {
      ...session,
      name: tool.name,
      arguments: values,
      callId: callId.current,
    });
    setOutcome({ result, ms: performance.now() - start });
  });
  const cancel = useAction(() => {
    runButton.current?.focus();
    return host.request('tools.cancel', { callId: callId.current });
  });

  return (
    <Stack className={styles.call}>
      <div>
        <h4>{tool.tool}</h4>
        <p className={styles.description}>{tool.description}</p>
      </div>
      <SchemaForm schema={tool.inputSchema} onSubmit={(values) => call.busy || call.run(values)}>
        <Row>
          <Button ref={runButton} type="submit" variant="primary" icon={Play} busy={call.busy}>
            {t('console.run')}
          </Button>
          {call.busy && <Button onClick={() => cancel.run()}>{t('common:cancel')}</Button>}
          <small className="muted">{t('console.real')}</small>
        </Row>
      </SchemaForm>
      {call.busy && progress && <CallProgress {...progress} />}
      {call.busy && <PendingQuestions session={session} />}
      {call.failure?.code === 'CANCELLED' ? (
        <Notice>{t('console.cancelled')}</Notice>
      ) : (
        <FailureNotice failure={call.failure} />
      )}
      {outcome && (
        <Stack gap={2} role="region" aria-label={t('console.result')} ref={reveal}>
          <Row role="status">
            <Badge tone={outcome.result.isError ? 'red' : 'green'}>
              {t(outcome.result.isError ? 'console.error' : 'console.result')}
            </Badge>
            <small className="muted">{formatDuration(outcome.ms)}</small>
          </Row>
          <ToolResultView result={outcome.result} />
        </Stack>
      )}
    </Stack>
  );
}
