import type { PlanEdge } from '../../dags/plan-comparison.js';
import type { PlanResult } from '../../engine/plan/score-plan.js';
import { counted, listed, oneLine } from '../../engine/text.js';
import { colours, table } from '../terminal/text.js';

const MOST_EDGES = 15;

export function planLines(result: PlanResult): string[] {
  const { bold, dim } = colours(process.stdout);
  const figure = (value: number | null): string => value?.toFixed(2) ?? '–';
  const { missingEdges, extraEdges, reversedEdges, unmatched, ambiguous, missingNodes } = result;
  const reversed = new Set(reversedEdges.map(({ from, to }) => JSON.stringify([from, to])));
  const section = (title: string, edges: PlanEdge[]): string[] => {
    const rows = edges.slice(0, MOST_EDGES).map(({ from, to }) => `  ${oneLine(from, 50)} → ${oneLine(to, 50)}`);
    const more = edges.length > MOST_EDGES ? [dim(`  and ${edges.length - MOST_EDGES} more, with --json`)] : [];
    return edges.length > 0 ? ['', bold(`${title} (${edges.length})`), ...rows, ...more] : [];
  };
  const notes = [
    missingNodes.length > 0 && `Not in the plan: ${listed(missingNodes, 10)}`,
    unmatched.length > 0 && `${counted(unmatched.length, 'item')} matched no unit: ${listed(unmatched, 10)}`,
    ...ambiguous
      .slice(0, MOST_EDGES)
      .map(({ node, units }) => `${oneLine(node, 50)} could be any of: ${listed(units)}`),
    unmatched.length + ambiguous.length > 0 && 'Say which unit an item is with --map FILE.',
  ].filter((note) => note !== false);
  return [
    ...table([
      [
        'Edge F1',
        bold(figure(result.edgeF1)),
        dim(`precision ${figure(result.edgePrecision)}, recall ${figure(result.edgeRecall)}`),
      ],
      ['Chain F1', figure(result.chainF1), dim('what knowing only the order would score')],
      ['Closure F1', figure(result.closureF1), dim('over all pairs with a path')],
      ['Reduced F1', figure(result.reducedF1), dim('without implied edges')],
      ['Layer ρ', figure(result.layerRho), dim('rank correlation of layers')],
      ['Critical path', figure(result.criticalPathRatio), dim('layers / items; a chain is 1')],
      ['Width', figure(result.widthRatio), dim('widest layer / the true one')],
    ]),
    ...section(
      'Missing edges',
      missingEdges.filter(({ implied }) => !implied),
    ),
    ...section(
      'Missing, but implied by the plan',
      missingEdges.filter(({ implied }) => implied),
    ),
    ...section('Reversed edges', reversedEdges),
    ...section(
      'Wrong edges',
      extraEdges.filter(({ from, to, implied }) => !implied && !reversed.has(JSON.stringify([from, to]))),
    ),
    ...section(
      'Extra, but implied by the true graph',
      extraEdges.filter(({ implied }) => implied),
    ),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ];
}
