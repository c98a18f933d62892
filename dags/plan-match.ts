import type { NamedGraph } from './plan-scores.js';

export interface Plan extends NamedGraph {
  /** What each node says, in the nodes' order. */
  texts?: readonly string[];
}

export interface Nameable {
  id: string;
  slug?: string;
  title?: string;
}

export interface MatchedPlan {
  /** The plan with each matched node renamed to its unit. The others stay as they are. */
  graph: NamedGraph;
  unmatched: string[];
  ambiguous: { node: string; units: string[] }[];
}

/** Matches a plan's nodes to units: by id, then ignoring case and separators, then by an id or title named in the node's text. */
export function matchPlan(
  { nodes, edges, texts }: Plan,
  units: readonly Nameable[],
  given?: ReadonlyMap<string, string>,
): MatchedPlan {
  // An agent knows a unit by its slug, so a slug wins over another unit's id.
  const ids = new Map([
    ...units.map(({ id }) => [id, id] as const),
    ...units.map(({ id, slug }) => [slug ?? id, id] as const),
  ]);
  for (const [node, unit] of given ?? []) ids.set(node, unit);
  let phrases: Phrases | undefined;
  const names = new Map<string, string>();
  const matched: Omit<MatchedPlan, 'graph'> = { unmatched: [], ambiguous: [] };
  for (const [index, node] of nodes.entries()) {
    const found = ids.has(node)
      ? [ids.get(node)!]
      : ((phrases ??= new Phrases(units)).equalTo(node) ?? phrases.namedIn(texts?.[index] ?? ''));
    if (found.length === 1) names.set(node, found[0]!);
    else if (found.length === 0) matched.unmatched.push(node);
    else matched.ambiguous.push({ node, units: found });
  }
  const rename = (node: string): string => names.get(node) ?? node;
  const renamed = edges.map(([from, to]) => [rename(from), rename(to)] as const);
  return { graph: { nodes: [...new Set(nodes.map(rename))], edges: renamed }, ...matched };
}

function wordsOf(text: string): string[] {
  return (
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** Units by their names' letters and digits. */
export class Phrases {
  private readonly units = new Map<string, string[]>();
  private longest = 0;

  constructor(units: readonly Nameable[]) {
    for (const { id, slug = id, title = '' } of units) {
      for (const phrase of new Set([slug, title].map((name) => wordsOf(name).join('')))) {
        if (phrase) this.units.set(phrase, [...(this.units.get(phrase) ?? []), id]);
        this.longest = Math.max(this.longest, phrase.length);
      }
    }
  }

  equalTo(text: string): string[] | undefined {
    return this.units.get(wordsOf(text).join(''));
  }

  /** Whole words only, and at each place the longest: "type checker" names `type-checker` rather than `type`. */
  namedIn(text: string): string[] {
    const words = wordsOf(text);
    const named = new Set<string>();
    for (let start = 0; start < words.length;) {
      let best: { end: number; units: string[] } | undefined;
      for (let end = start, phrase = ''; end < words.length && phrase.length < this.longest; end++) {
        const units = this.units.get((phrase += words[end]));
        if (units) best = { end, units };
      }
      for (const unit of best?.units ?? []) named.add(unit);
      start = (best?.end ?? start) + 1;
    }
    return [...named];
  }
}
