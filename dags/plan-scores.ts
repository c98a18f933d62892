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

/** Each node's direct prerequisites. Repeated edges count once, and self-edges are dropped. */
function needsByName(edges: NamedGraph['edges']): Map<string, Set<string>> {
  const needs = new Map<string, Set<string>>();
  for (const [from, to] of edges) if (from !== to) needs.set(to, (needs.get(to) ?? new Set<string>()).add(from));
  return needs;
}

export function scoreEdges(plan: NamedGraph, truth: NamedGraph): EdgeScores {
  const [planned, actual] = [needsByName(plan.edges), needsByName(truth.edges)];
  const count = (needs: typeof planned): number => [...needs.values()].reduce((sum, { size }) => sum + size, 0);
  let matched = 0;
  for (const [to, needs] of planned) for (const from of needs) if (actual.get(to)?.has(from)) matched++;
  return scoreCounts(matched, count(planned), count(actual));
}

/** From how many edges both graphs have, the plan has, and the true graph has. */
export function scoreCounts(matched: number, planned: number, actual: number): EdgeScores {
  if (planned === 0 || actual === 0) {
    const score = planned === actual ? 1 : 0;
    return { edgePrecision: score, edgeRecall: score, edgeF1: score };
  }
  return { edgePrecision: matched / planned, edgeRecall: matched / actual, edgeF1: (2 * matched) / (planned + actual) };
}
