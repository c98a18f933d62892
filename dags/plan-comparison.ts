import { Graph } from './graph.js';
import { scoreEdges, type EdgeScores, type NamedGraph } from './plan-scores.js';
import { Reach } from './reach.js';
import { spearman } from './statistics.js';

export interface PlanScores extends EdgeScores {
  closureF1: number;
  reducedF1: number | null;
  chainF1: number;
  layerRho: number | null;
  criticalPathRatio: number | null;
  widthRatio: number | null;
}

export interface PlanEdge {
  from: string;
  to: string;
}

export interface PlanComparison extends PlanScores {
  /** `implied` if the plan has a longer path for it. */
  missingEdges: (PlanEdge & { implied: boolean })[];
  /** `implied` if the true graph has a path for it, so that it is needless rather than wrong. */
  extraEdges: (PlanEdge & { implied: boolean })[];
  /** The extra edges whose opposite is a true edge. */
  reversedEdges: PlanEdge[];
  planHasCycle: boolean;
}

/** One of two graphs, over the nodes of both. */
class Side {
  readonly graph: Graph;
  readonly reach: Reach;
  readonly own: Set<number>;
  readonly edges: { from: number; to: number; implied: boolean; essential: boolean }[];
  private readonly needs: Set<number>[];

  constructor({ nodes, edges }: NamedGraph, positions: ReadonlyMap<string, number>) {
    this.own = new Set([...nodes, ...edges.flat()].map((node) => positions.get(node)!));
    this.needs = Array.from(positions, () => new Set());
    for (const [from, to] of edges) if (from !== to) this.needs[positions.get(to)!]!.add(positions.get(from)!);
    this.graph = new Graph(this.needs.map((needs) => [...needs]));
    this.reach = new Reach(this.graph);
    this.edges = this.graph.needs.flatMap((needs, to) =>
      needs.map((from) => ({ from, to, implied: false, essential: true })),
    );
  }

  has(from: number, to: number): boolean {
    return this.needs[to]!.has(from);
  }

  get hasCycle(): boolean {
    return this.graph.layers.some((layer) => layer.some(({ units }) => units.length > 1));
  }

  get layerWidths(): number[] {
    const widths: number[] = [];
    for (const node of this.own) widths[this.graph.layerOf[node]!] = (widths[this.graph.layerOf[node]!] ?? 0) + 1;
    return widths;
  }
}

/** Every plan metric, and how the plan's edges differ from the true ones. Nodes are compared by name. */
export function comparePlan(plan: NamedGraph, truth: NamedGraph): PlanComparison {
  const names = [...new Set([truth, plan].flatMap(({ nodes, edges }) => [...nodes, ...edges.flat()]))];
  const positions = new Map(names.map((name, position) => [name, position]));
  const [a, h] = [new Side(plan, positions), new Side(truth, positions)];

  const pairs = { a: 0, h: 0, both: 0 };
  for (const blocks = Reach.blocks(a.reach, h.reach); !blocks.next().done;) {
    pairs.a += a.reach.pairsSharedWith(a.reach);
    pairs.h += h.reach.pairsSharedWith(h.reach);
    pairs.both += a.reach.pairsSharedWith(h.reach);
    for (const [side, other] of [
      [a, h],
      [h, a],
    ] as const) {
      for (const edge of side.edges.filter(({ from }) => side.reach.covers(from))) {
        edge.implied = other.reach.hasPath(edge.from, edge.to);
        edge.essential = !side.reach.hasDetour(edge.from, edge.to);
      }
    }
  }

  const named = ({ from, to }: { from: number; to: number }): PlanEdge => ({ from: names[from]!, to: names[to]! });
  const onlyIn = (side: Side, other: Side): Side['edges'] => side.edges.filter(({ from, to }) => !other.has(from, to));
  const reduced = ({ edges }: Side): NamedGraph => ({
    nodes: [],
    edges: edges.filter(({ essential }) => essential).map(({ from, to }) => [names[from]!, names[to]!]),
  });
  const shared = [...a.own].filter((node) => h.own.has(node));
  const layersOf = ({ graph }: Side): number[] => shared.map((node) => graph.layerOf[node]!);
  const widest = ({ layerWidths }: Side): number => layerWidths.reduce((most, width) => Math.max(most, width), 0);
  return {
    ...scoreEdges(plan, truth),
    closureF1: pairs.a + pairs.h === 0 ? 1 : (2 * pairs.both) / (pairs.a + pairs.h),
    reducedF1: a.hasCycle || h.hasCycle ? null : scoreEdges(reduced(a), reduced(h)).edgeF1,
    chainF1: scoreEdges(chainOf(truth.nodes), truth).edgeF1,
    layerRho: spearman(layersOf(a), layersOf(h)),
    criticalPathRatio: a.own.size === 0 ? null : a.layerWidths.length / a.own.size,
    widthRatio: a.own.size === 0 || h.own.size === 0 ? null : widest(a) / widest(h),
    missingEdges: onlyIn(h, a).map((edge) => ({ ...named(edge), implied: edge.implied })),
    extraEdges: onlyIn(a, h).map((edge) => ({ ...named(edge), implied: edge.implied })),
    reversedEdges: onlyIn(a, h)
      .filter(({ from, to }) => h.has(to, from))
      .map(named),
    planHasCycle: a.hasCycle,
  };
}

export function chainOf(nodes: readonly string[]): { nodes: string[]; edges: [string, string][] } {
  return { nodes: [...nodes], edges: nodes.slice(1).map((node, index) => [nodes[index]!, node]) };
}
