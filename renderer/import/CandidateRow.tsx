import { KeyRound } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { useTranslation } from 'react-i18next';
import type { ImportCandidate } from '../../src/contract/declarations.ts';
import type { Failure } from '../../src/contract/errors.ts';
import { ApprovalDetails } from '../chip/ApprovalDetails.tsx';
import { useCause } from '../i18n/use-cause.ts';
import { useFieldNames } from '../manage/use-field-names.ts';
import { Badge } from '../ui/Badge.tsx';
import { Input } from '../ui/Field.tsx';
import { Row } from '../ui/Layout.tsx';
import { Checkbox } from '../ui/Toggle.tsx';
import styles from './Import.module.css';

export interface Choice {
  candidate: ImportCandidate;
  name: string;
  picked: boolean;
  imported?: boolean;
  error?: Failure;
}

const LIMITS = ['enabled', 'includeTools', 'excludeTools'];

/** Once imported, it could do what its owner had switched off. */
const losesLimit = ({ unexpressed }: ImportCandidate): boolean =>
  unexpressed.some((field) => LIMITS.includes(field));

export const firstChoice = (candidate: ImportCandidate): Choice => ({
  candidate,
  name: candidate.name,
  picked: !candidate.problem && !candidate.nameTaken && !losesLimit(candidate),
});

interface CandidateRowProps {
  choice: Choice;
  location: string;
  onChange: (patch: Partial<Choice>) => void;
}

export function CandidateRow({ choice, location, onChange }: CandidateRowProps): ReactNode {
  const { t } = useTranslation('import');
  const causeOf = useCause();
  const namesOf = useFieldNames();
  const noteId = useId();
  const { candidate, name, picked, imported, error } = choice;
  const { problem, approval, vaulted, unexpressed, unsent = [] } = candidate;
  const isTaken = (typed: string): boolean => candidate.nameTaken && typed.trim() === candidate.name;
  const closed = Boolean(problem) || imported;
  const fault = problem ?? error?.message;
  return (
    <li className={styles.candidate} aria-label={candidate.name}>
      <Checkbox
        hideLabel
        label={t('pick', { name: candidate.name })}
        checked={picked}
        disabled={closed || isTaken(name)}
        onChange={(next) => onChange({ picked: next })}
      />
      <Row>
        <Input
          aria-label={t('name', { name: candidate.name })}
          aria-describedby={noteId}
          disabled={closed}
          value={name}
          onChange={({ target }) =>
            onChange({ name: target.value, picked: !isTaken(target.value), error: undefined })
          }
        />
        {imported && <Badge tone="green">{t('imported')}</Badge>}
      </Row>
      <div id={noteId} className={styles.notes}>
        {approval && <ApprovalDetails approval={approval} />}
        {!problem && <p className="muted">{t('goesTo', { location })}</p>}
        {vaulted.length > 0 && (
          <p data-tone="green">
            <KeyRound /> {t('vaulted', { keys: vaulted.join(', ') })}
          </p>
        )}
        {unexpressed.length > 0 && (
          <p data-tone="amber">{t('unexpressed', { fields: namesOf(unexpressed) })}</p>
        )}
        {unsent.length > 0 && <p data-tone="amber">{t('unsent', { names: unsent.join(', ') })}</p>}
        {!closed && losesLimit(candidate) && <p data-tone="amber">{t('losesLimit')}</p>}
        {!closed && isTaken(name) && <p data-tone="amber">{t('nameTaken')}</p>}
        {fault && (
          <p data-tone="red" role={error && 'alert'}>
            {t('cannot', { reason: causeOf(fault) })}
          </p>
        )}
      </div>
    </li>
  );
}
