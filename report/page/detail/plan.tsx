import { useMemo, type ReactElement } from 'react';
import { counted } from '../../../traces/figures.js';
import type { EdgeKind, JudgedEdge, Overlay, PlanNode } from '../../data/plan.js';
import { navigate, type PageRoute, type TrialRoute } from '../route.js';
import { GraphDrawing, type GraphNode } from '../ui/graph.js';
import { Badge, type Tone } from '../ui/marks.js';
import { WithData } from '../ui/part.js';
import './detail.css';
import { Scores } from './plan-scores.js';

const EDGES: Record<EdgeKind, { tone: Tone; sign: string; dash?: string }> = {
  matched: { tone: 'good', sign: '✓' },
  missing: { tone: 'warn', sign: '−', dash: '8 5' },
  extra: { tone: 'info', sign: '+', dash: '2 4' },
  reversed: { tone: 'bad', sign: '⇄', dash: '12 3 2 3' },
};
const NODES: Record<PlanNode['kind'], Pick<GraphNode, 'tone' | 'sign' | 'dashed'> & { meaning: string }> = {
  planned: { tone: 'quiet', sign: '•', meaning: 'a unit in the plan' },
  unplanned: { tone: 'warn', sign: '−', dashed: true, meaning: 'a unit that the plan lacks' },
  unmatched: { tone: 'info', sign: '+', dashed: true, meaning: 'a step that matches no one unit' },
};
const ABSENT = {
  none: 'There is no plan: the agent has written no plan file and kept no to-do list.',
  unknown: 'This trial was imported, and its files do not tell the agent’s plan.',
};

export function PlanView({ route }: { route: TrialRoute }): ReactElement {
  return (
    <WithData name="plan" run={route.run} trial={route.trial}>
      {(plan) =>
        typeof plan === 'string' ? (
          <p className="notice">{ABSENT[plan]}</p>
        ) : 'malformed' in plan ? (
          <p className="notice warn">The agent’s plan file is malformed, so it has no scores. {plan.malformed}</p>
        ) : (
          <Plan route={route} plan={plan} />
        )
      }
    </WithData>
  );
}

function meaningOf({ kind, from, to, implied }: JudgedEdge): string {
  if (kind === 'matched') return 'The plan has it right.';
  if (kind === 'reversed') return `In truth, ${from} needs ${to}.`;
  if (kind === 'missing') return implied ? 'The plan has only a longer path for it.' : 'The plan lacks it.';
  return implied ? 'Needless: the task has a longer path for it.' : 'The task has no such edge.';
}

function Plan({ route, plan }: { route: PageRoute; plan: Overlay }): ReactElement {
  const { drawn, undrawn, counts, source, versions } = plan;
  const graph = useMemo(
    () => ({
      nodes: drawn.nodes.map(({ id, label, kind }) => {
        const { meaning, ...look } = NODES[kind];
        return { id, label, ...look, title: `${label}: ${meaning}` };
      }),
      edges: drawn.edges.map(({ from, to, kind }) => {
        const { tone, dash } = EDGES[kind];
        return { from, to, tone, dash, title: `${kind}: ${from} → ${to}` };
      }),
    }),
    [drawn],
  );
  const oddNodes = (['unplanned', 'unmatched'] as const).filter((kind) =>
    drawn.nodes.some((node) => node.kind === kind),
  );
  return (
    <div className="stack">
      {plan.fault && (
        <p className="notice">The agent’s plan file is malformed, so this is its last valid plan. {plan.fault}</p>
      )}
      <section className="card">
        <h2>The plan over the true graph</h2>
        <p className="muted">
          From the agent’s {source === 'file' ? 'plan file' : 'to-do list'}
          {versions > 1 && `, the last of ${versions} versions`}. An arrow leads from a prerequisite to what needs it,
          and a reversed one points as the plan has it. {plan.hasCycle && 'The plan has a cycle.'}
        </p>
        <ul className="row plan-legend" aria-label="Legend">
          {Object.entries(EDGES).map(([kind, { tone, dash }]) => (
            <li key={kind} className={tone}>
              <svg width="40" height="10" aria-hidden>
                <path d="M0 5H40" stroke="currentColor" strokeWidth="2" strokeDasharray={dash} />
              </svg>
              {counts[kind as EdgeKind].toLocaleString('en-US')} {kind}
            </li>
          ))}
          {oddNodes.map((kind) => (
            <li key={kind}>
              <Badge tone={NODES[kind].tone}>{NODES[kind].sign}</Badge> {NODES[kind].meaning}
            </li>
          ))}
        </ul>
        {graph.nodes.length > 0 && (
          <GraphDrawing
            {...graph}
            label="The plan over the true graph"
            selected={route.unit}
            onSelect={(unit) => navigate({ ...route, unit: unit === route.unit ? undefined : unit }, { replace: true })}
          />
        )}
        {undrawn.nodes + undrawn.edges > 0 && (
          <p className="muted small">
            The drawing leaves out {counted(undrawn.nodes, 'node')}, untested units first, and{' '}
            {counted(undrawn.edges, 'edge')}. The counts cover all.
          </p>
        )}
      </section>
      <Scores scores={plan.scores} />
      <EdgeList plan={plan} />
    </div>
  );
}

function EdgeList({ plan: { listed, counts } }: { plan: Overlay }): ReactElement {
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  return (
    <section className="card">
      <h2>{listed.length < total ? `${listed.length} of ${counted(total, 'edge')}` : counted(total, 'edge')}</h2>
      <div className="scroll plan-edges" tabIndex={0} role="region" aria-label="Edges">
        <table>
          <thead>
            <tr>
              <th>Edge</th>
              <th>Prerequisite</th>
              <th>Needed by</th>
              <th>Meaning</th>
            </tr>
          </thead>
          <tbody>
            {listed.map((edge, position) => (
              <tr key={position}>
                <td>
                  <Badge {...EDGES[edge.kind]}>{edge.kind}</Badge>
                </td>
                <td>{edge.from}</td>
                <td>{edge.to}</td>
                <td className="muted">{meaningOf(edge)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
