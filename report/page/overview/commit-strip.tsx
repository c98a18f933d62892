import { scaleLinear } from 'd3-scale';
import type { ReactElement } from 'react';
import { shortHash } from '../../../traces/figures.js';
import type { Commit, FindingGroup } from '../../data/audit.js';
import { FATES } from './audit-words.js';
import type { Scale } from './interval.js';

export function commitScale(commits: Commit[]): Scale {
  return scaleLinear([0, commits.length - 1], [0, 100]);
}

/** One tick for each commit. They are one path, since there may be thousands. */
export function CommitStrip({ commits }: { commits: Commit[] }): ReactElement {
  const scale = commitScale(commits);
  const ticks = commits.map(({ tested }, at) => `M${scale(at).toFixed(2)} ${tested ? 0 : 8}V14`).join('');
  return (
    <div>
      <div className="row muted small">
        <code className="overview-grow">{shortHash(commits[0]!.hash)}</code>
        <code>{shortHash(commits.at(-1)!.hash)}</code>
      </div>
      <svg className="overview-plot" height={14} viewBox="0 0 100 14" preserveAspectRatio="none" aria-hidden>
        <path className="zero" d={`${ticks}M0 14H100`} vectorEffect="non-scaling-stroke" />
      </svg>
    </div>
  );
}

/** From the commit at fault to its repair, or to the end of the history. */
export function Span({ scale, group }: { scale: Scale; group: FindingGroup }): ReactElement {
  const [from, to] = [`${scale(group.brokeAt)}%`, group.fixedAt === null ? '100%' : `${scale(group.fixedAt)}%`];
  return (
    <svg className={`overview-plot ${FATES[group.fate].tone}`} height={14} aria-hidden>
      <line className="rule" x2="100%" y1={7} y2={7} />
      <line x1={from} x2={to} y1={7} y2={7} strokeDasharray={group.fixedAt === null ? '5 3' : undefined} />
      {group.fixedAt !== null && <circle className="hollow" cx={to} cy={7} r={4} />}
      <circle cx={from} cy={7} r={4} />
    </svg>
  );
}
