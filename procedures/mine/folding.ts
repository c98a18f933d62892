/**
 * Gives each commit that is not a unit to the unit before or after it, and returns each unit's last commit. The commits
 * between two units are split so that as many as possible join the unit whose files they change.
 *
 * `paths` holds what each commit changes, and `canEndAt` says whether a unit's tests still pass at a later commit.
 */
export function lastCommits(
  units: readonly number[],
  paths: readonly (readonly string[])[],
  canEndAt: (unit: number, commit: number) => boolean,
): number[] {
  const sharedPaths = (a: number, b: number): number => paths[a]!.filter((path) => paths[b]!.includes(path)).length;
  return units.map((own, unit) => {
    const next = units[unit + 1];
    if (next === undefined) return paths.length - 1;
    let [end, best, score] = [own, 0, 0];
    for (let commit = own + 1; commit < next; commit++) {
      score += Math.sign(sharedPaths(commit, own) - sharedPaths(commit, next));
      if (score > best && canEndAt(unit, commit)) [end, best] = [commit, score];
    }
    return end;
  });
}
