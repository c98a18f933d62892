import { Graph } from '../../dags/graph.js';
import type { PlanEdge } from '../../dags/plan-comparison.js';
import { criticalPath } from '../../dags/shape.js';
import { loadGraph, type Reading } from '../../tasks/plans/read.js';
import { FORMATS } from '../formats.js';

export interface Shape {
  format: 1;
  nodes: readonly string[];
  edges: PlanEdge[];
  layers: string[][];
  criticalPath: string[];
  width: number;
  reading: Reading;
  warnings: string[];
}

/** Reads the graph of a task folder or a plan file, and measures it. */
export async function readShape(path: string): Promise<Shape> {
  const { nodes, edges, reading, warnings } = await loadGraph(path, FORMATS);
  const positions = new Map(nodes.map((node, position) => [node, position]));
  const needs = nodes.map((): number[] => []);
  for (const [from, to] of edges) if (from !== to) needs[positions.get(to)!]!.push(positions.get(from)!);
  const graph = new Graph(needs);
  const named = (units: number[]): string[] => units.map((unit) => nodes[unit]!);
  const layers = graph.layers.map((layer) => named(layer.flatMap(({ units }) => units).sort((a, b) => a - b)));
  const width = layers.reduce((most, layer) => Math.max(most, layer.length), 0);
  const hasCycle =
    graph.layers.some((layer) => layer.some(({ units }) => units.length > 1)) ||
    edges.some(([from, to]) => from === to);
  return {
    format: 1,
    nodes,
    edges: edges.map(([from, to]) => ({ from, to })),
    layers,
    criticalPath: named(criticalPath(graph)),
    width,
    reading,
    warnings: hasCycle ? [...warnings, `${path} has a cycle, whose items share one layer.`] : warnings,
  };
}
