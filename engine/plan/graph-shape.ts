import { Graph } from '../../dags/graph.js';
import type { PlanEdge } from '../../dags/plan-comparison.js';
import type { NamedGraph } from '../../dags/plan-scores.js';
import { criticalPath } from '../../dags/shape.js';
import { counted } from '../../traces/figures.js';
import { listed, table } from '../../cli/terminal/text.js';

const MOST_LAYERS = 40;

interface Shape {
  format: 1;
  nodes: readonly string[];
  edges: PlanEdge[];
  layers: string[][];
  criticalPath: string[];
  width: number;
}

export function shapeOf({ nodes, edges }: NamedGraph): Shape {
  const positions = new Map(nodes.map((node, position) => [node, position]));
  const needs = nodes.map((): number[] => []);
  for (const [from, to] of edges) if (from !== to) needs[positions.get(to)!]!.push(positions.get(from)!);
  const graph = new Graph(needs);
  const named = (units: number[]): string[] => units.map((unit) => nodes[unit]!);
  const layers = graph.layers.map((layer) => named(layer.flatMap(({ units }) => units).sort((a, b) => a - b)));
  const width = layers.reduce((most, layer) => Math.max(most, layer.length), 0);
  return {
    format: 1,
    nodes,
    edges: edges.map(([from, to]) => ({ from, to })),
    layers,
    criticalPath: named(criticalPath(graph)),
    width,
  };
}

export const DRAWINGS = {
  text: ({ nodes, edges, layers, criticalPath, width }: Shape): string[] => [
    `${counted(nodes.length, 'unit')}, ${counted(edges.length, 'edge')}, ${counted(layers.length, 'layer')}, width ${width}`,
    '',
    ...table(
      layers.slice(0, MOST_LAYERS).map((layer, index) => [String(index), listed(layer, 12)]),
      '  ',
    ),
    ...(layers.length > MOST_LAYERS ? [`  and ${layers.length - MOST_LAYERS} more, with --json`] : []),
    '',
    `Critical path: ${listed(criticalPath, MOST_LAYERS).replaceAll(', ', ' → ')}`,
  ],

  /** An id may be any text, so it is only ever a label, with everything but letters and digits as an entity. */
  mermaid({ nodes, edges }: Shape): string[] {
    const names = new Map(nodes.map((node, position) => [node, `unit_${position}`]));
    const escaped = (text: string): string => text.replace(/[^\p{L}\p{N} _.-]/gu, (sign) => `#${sign.codePointAt(0)};`);
    return [
      'flowchart TD',
      ...nodes.map((node) => `  ${names.get(node)}["${escaped(node)}"]`),
      ...edges.map(({ from, to }) => `  ${names.get(from)} --> ${names.get(to)}`),
    ];
  },

  dot({ nodes, edges }: Shape): string[] {
    const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, ' ')}"`;
    const lines = [...nodes.map(quoted), ...edges.map(({ from, to }) => `${quoted(from)} -> ${quoted(to)}`)];
    return ['digraph {', ...lines.map((line) => `  ${line};`), '}'];
  },
};
