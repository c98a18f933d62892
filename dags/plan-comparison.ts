import { Graph } from './graph.js';
import { scoreCounts, type EdgeScores, type NamedGraph } from './plan-scores.js';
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

interface Edge {
  from: number;
  to: number;
  /** Whether the other graph has a path for it. */
  implied: boolean;
  /** Whether it is in its own graph's transitive reduction. */
  essential: boolean;
}

/** One of two graphs, over the nodes of both. */
class Side {
  readonly graph: Graph;
  readonly reach: Reach;
  readonly own = new Set<number>();
  /** In the order of the nodes that they lead to. */
  readonly edges: Edge[] = [];
  private readonly byEnds = new Map<number, Edge>();

  constructor(
    { nodes, edges }: NamedGraph,
    private readonly positions: ReadonlyMap<string, number>,
  ) {
    const needs = Array.from({ length: positions.size }, (): number[] => []);
    for (const node of nodes) this.own.add(positions.get(node)!);
    for (const ends of edges) {
      const [from, to] = [positions.get(ends[0])!, positions.get(ends[1])!];
      this.own.add(from).add(to);
      if (from === to || this.edge(from, to)) continue;
      const edge = { from, to, implied: false, essential: true };
      this.byEnds.set(from * positions.size + to, edge);
      this.edges.push(edge);
      needs[to]!.push(from);
    }
    this.edges.sort((a, b) => a.to - b.to);
    this.graph = new Graph(needs.map((own) => own.slice()));
    this.reach = new Reach(this.graph);
  }

  edge(from: number, to: number): Edge | undefined {
    return this.byEnds.get(from * this.positions.size + to);
  }

  get hasCycle(): boolean {
    return this.graph.groups.length < this.positions.size;
  }

  get layerWidths(): number[] {
    const widths: number[] = [];
    for (const node of this.own) widths[this.graph.layerOf[node]!] = (widths[this.graph.layerOf[node]!] ?? 0) + 1;
    return widths;
  }
}

/** Every plan metric, and how the plan's edges differ from the true ones. Nodes are compared by name. */
export function comparePlan(plan: NamedGraph, truth: NamedGraph): PlanComparison {
  const positions = new Map<string, number>();
  const place = (name: string): unknown => positions.has(name) || positions.set(name, positions.size);
  for (const { nodes, edges } of [truth, plan]) {
    nodes.forEach(place);
    for (const ends of edges) ends.forEach(place);
  }
  const names = [...positions.keys()];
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
      for (const edge of side.edges) {
        if (!side.reach.covers(edge.from)) continue;
        edge.implied = other.reach.hasPath(edge.from, edge.to);
        edge.essential = !side.reach.hasDetour(edge.from, edge.to);
      }
    }
  }

  const named = ({ from, to }: Edge): PlanEdge => ({ from: names[from]!, to: names[to]! });
  const explained = ({ from, to, implied }: Edge): PlanEdge & { implied: boolean } => ({
    from: names[from]!,
    to: names[to]!,
    implied,
  });
  const onlyIn = (side: Side, other: Side): Edge[] => side.edges.filter(({ from, to }) => !other.edge(from, to));
  const [missing, extra] = [onlyIn(h, a), onlyIn(a, h)];
  const shared = [...a.own].filter((node) => h.own.has(node));
  const layersOf = ({ graph }: Side): number[] => shared.map((node) => graph.layerOf[node]!);
  const widest = ({ layerWidths }: Side): number => layerWidths.reduce((most, width) => Math.max(most, width), 0);
  return {
    ...scoreCounts(a.edges.length - extra.length, a.edges.length, h.edges.length),
    closureF1: scoreCounts(pairs.both, pairs.a, pairs.h).edgeF1,
    reducedF1: a.hasCycle || h.hasCycle ? null : reducedF1(a, h),
    chainF1: chainF1(
      [...new Set(truth.nodes)].map((node) => positions.get(node)!),
      h,
    ),
    layerRho: spearman(layersOf(a), layersOf(h)),
    criticalPathRatio: a.own.size === 0 ? null : a.layerWidths.length / a.own.size,
    widthRatio: a.own.size === 0 || h.own.size === 0 ? null : widest(a) / widest(h),
    missingEdges: missing.map(explained),
    extraEdges: extra.map(explained),
    reversedEdges: extra.filter(({ from, to }) => h.edge(to, from)).map(named),
    planHasCycle: a.hasCycle,
  };
}

function reducedF1(plan: Side, truth: Side): number {
  const essential = ({ edges }: Side): Edge[] => edges.filter((edge) => edge.essential);
  const planned = essential(plan);
  const matched = planned.filter(({ from, to }) => truth.edge(from, to)?.essential);
  return scoreCounts(matched.length, planned.length, essential(truth).length).edgeF1;
}

function chainF1(order: readonly number[], truth: Side): number {
  const matched = order.slice(1).filter((to, index) => truth.edge(order[index]!, to));
  return scoreCounts(matched.length, Math.max(0, order.length - 1), truth.edges.length).edgeF1;
}
