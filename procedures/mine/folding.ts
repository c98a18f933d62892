/**
 * Gives each commit that is no unit to the unit before or after it, and returns each unit's last commit. A run of
 * commits between two units is cut where most of them are with the unit whose files they change.
 *
 * `paths` holds what each commit changes, and `canEndAt` says whether a unit's tests still pass at a later commit.
 */
export function lastCommits(
  units: readonly number[],
  paths: readonly (readonly string[])[],
  canEndAt: (unit: number, commit: number) => boolean,
): number[] {
  const shared = (a: number, b: number): number => paths[a]!.filter((path) => paths[b]!.includes(path)).length;
  return units.map((own, unit) => {
    const next = units[unit + 1];
    if (next === undefined) return paths.length - 1;
    let [end, best, pull] = [own, 0, 0];
    for (let commit = own + 1; commit < next; commit++) {
      pull += Math.sign(shared(commit, own) - shared(commit, next));
      if (pull > best && canEndAt(unit, commit)) [end, best] = [commit, pull];
    }
    return end;
  });
}
