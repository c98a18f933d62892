/** A history's commits are positions, each after its parents, and the last is its tip. */
export type Parents = readonly (readonly number[])[];

/** A history cut into chains of first parents: the main line, and each branch that a merge brings in. */
export class Branches {
  /** A branch's chain begins with the commit that it forked from. */
  readonly chains: number[][] = [];
  /** Each commit's child on its path to the tip. */
  private readonly next = new Map<number, number>();

  constructor(parents: Parents) {
    const walked = new Set<number>();
    const walk = (end: number): void => {
      const chain = [end];
      for (let commit = end; !walked.has(commit); commit = chain.at(-1)!) {
        walked.add(commit);
        const [parent] = parents[commit]!;
        if (parent === undefined) break;
        if (!walked.has(parent)) this.next.set(parent, commit);
        chain.push(parent);
      }
      this.chains.push(chain.reverse());
    };
    walk(parents.length - 1);
    for (const chain of this.chains) {
      for (const merge of chain) {
        for (const side of parents[merge]!.slice(1).filter((side) => !walked.has(side))) {
          this.next.set(side, merge);
          walk(side);
        }
      }
    }
  }

  /** The commits after this one, on its way to the tip. */
  onward(commit: number): number[] {
    const path: number[] = [];
    for (let at = this.next.get(commit); at !== undefined; at = this.next.get(at)) path.push(at);
    return path;
  }
}

/** The nearest tested commit behind each of a commit's parents. */
export function testedParents(
  commits: readonly { parents: number[] }[],
  commit: number,
  isTested: (commit: number) => boolean,
): number[] {
  return commits[commit]!.parents.flatMap((parent) => {
    let at: number | undefined = parent;
    while (at !== undefined && !isTested(at)) at = commits[at]!.parents[0];
    return at ?? [];
  });
}
