import { InputError } from '../../dags/input-error.js';

const MAX_EDGES = 2_000_000;

/** A plan file's graph. In an edge, the first node is the prerequisite. */
export interface ReadPlan {
  nodes: string[];
  edges: [from: string, to: string][];
  /** What each node says, in the nodes' order. */
  texts?: string[];
}

/** Gathers each node and edge once. */
export class PlanBuilder {
  private readonly texts = new Map<string, string>();
  readonly edges: ReadPlan['edges'] = [];
  private readonly targets = new Map<string, Set<string>>();

  node(id: string, text = ''): this {
    if (!this.texts.get(id)) this.texts.set(id, text);
    return this;
  }

  /** An edge from each of the ones to each of the others. */
  link(from: readonly string[], to: readonly string[]): void {
    if (this.edges.length + from.length * to.length > MAX_EDGES)
      throw new InputError('it has more than 2,000,000 edges. Split it up.');
    for (const source of from) {
      const targets = this.targets.get(source) ?? new Set();
      this.targets.set(source, targets);
      for (const target of to) {
        if (!targets.has(target)) this.edges.push([source, target]);
        targets.add(target);
      }
    }
  }

  /** An edge that names no item, such as a deleted one, is left out. */
  build(): ReadPlan {
    const edges = this.edges.filter((edge) => edge.every((node) => this.texts.has(node)));
    return { nodes: [...this.texts.keys()], edges, texts: [...this.texts.values()] };
  }
}
