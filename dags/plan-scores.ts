import { Graph as Digraph } from '@dagrejs/graphlib';

/** A graph of named nodes. In an edge, the first node is the prerequisite. */
export interface NamedGraph {
  nodes: readonly string[];
  edges: readonly (readonly [from: string, to: string])[];
}

export interface EdgeScores {
  edgePrecision: number;
  edgeRecall: number;
  edgeF1: number;
}

export function graphOfUnits(units: readonly { id: string; needs: readonly string[] }[]): NamedGraph {
  return {
    nodes: units.map((unit) => unit.id),
    edges: units.flatMap((unit) => unit.needs.map((need) => [need, unit.id] as const)),
  };
}

export function scoreEdges(plan: NamedGraph, truth: NamedGraph): EdgeScores {
  const planned = distinctEdges(plan);
  const actual = distinctEdges(truth);
  const [plannedCount, actualCount] = [planned.edgeCount(), actual.edgeCount()];
  if (plannedCount === 0 || actualCount === 0) {
    const score = plannedCount === actualCount ? 1 : 0;
    return { edgePrecision: score, edgeRecall: score, edgeF1: score };
  }
  const matched = planned.edges().filter((edge) => actual.hasEdge(edge)).length;
  return {
    edgePrecision: matched / plannedCount,
    edgeRecall: matched / actualCount,
    edgeF1: (2 * matched) / (plannedCount + actualCount),
  };
}

function distinctEdges({ edges }: NamedGraph): Digraph {
  const graph = new Digraph();
  // graphlib keys plain objects by name, so the prefix keeps a unit named `__proto__` harmless.
  for (const [from, to] of edges) if (from !== to) graph.setEdge(`:${from}`, `:${to}`);
  return graph;
}
