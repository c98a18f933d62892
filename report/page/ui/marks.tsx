import type { ReactElement, ReactNode } from 'react';
import type { UnitState } from '../../../dags/ledger.js';
import type { Outcome } from '../../../traces/results/trial-result.js';

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'quiet';

/** Each has a sign of its own, so that none is told by colour alone. */
export const MARKS: Record<UnitState | Outcome, { sign: string; tone: Tone }> = {
  done: { sign: '✓', tone: 'good' },
  regressed: { sign: '✗', tone: 'bad' },
  flaky: { sign: '~', tone: 'warn' },
  ready: { sign: '○', tone: 'info' },
  sealed: { sign: '·', tone: 'quiet' },
  untested: { sign: '–', tone: 'quiet' },
  resolved: { sign: '✓', tone: 'good' },
  unresolved: { sign: '○', tone: 'warn' },
  error: { sign: '!', tone: 'bad' },
  unfinished: { sign: '…', tone: 'info' },
};

export function Badge({ tone, sign, children }: { tone: Tone; sign?: string; children: ReactNode }): ReactElement {
  return (
    <span className={`badge ${tone}`}>
      {sign && <span aria-hidden>{sign} </span>}
      {children}
    </span>
  );
}

export function Mark({ of }: { of: keyof typeof MARKS }): ReactElement {
  return <Badge {...MARKS[of]}>{of}</Badge>;
}

/** A headline figure. Several go in a `<dl className="figures">`. */
export function Figure({ label, value, note }: { label: string; value: ReactNode; note?: ReactNode }): ReactElement {
  return (
    <div className="figure">
      <dt>{label}</dt>
      <dd>
        <strong>{value}</strong>
        {note && <span className="muted small">{note}</span>}
      </dd>
    </div>
  );
}
