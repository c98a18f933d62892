import { changedPaths, isText, passesAll, withPathsOf, type Code, type RunTests, type Revision } from './code.js';

const LOCK = /(^|\/)([^/]*[.-]lock(\.json|\.yaml|b|file)?|npm-shrinkwrap\.json|go(\.work)?\.sum)$/;
const GENERATED_PATH =
  /(^|\/)(dist|vendor|generated|__generated__)\/|\.(min\.(js|css)|map|pb\.go)$|_pb2\.py$|[._]gen\.\w+$/;
const GENERATED_MARK = /@generated|\bgenerated\b.*\bdo not edit\b|\bauto-?generated\b/i;
const PROSE = /\.(md|markdown|rst|adoc)$|(^|\/)(changelog|changes|history|news|readme|authors|version)(\.txt)?$/i;
const VERSION_LINE = /^[ \t]*(?:export )?(?:const |var )?["']?_*version_*["']?[ \t]*[:=][ \t]*["']?v?\d.*/im;
const FEWEST_HOT_COMMITS = 3;

export type SideKind = 'lock' | 'generated' | 'prose' | 'hot';

/** Files whose changes are no evidence of a dependency. A `hot` file is one that most commits change. */
export function sideFiles(states: readonly Code[]): Map<string, SideKind> {
  const steps = states.slice(1).map((after, step) => changedPaths(states[step]!, after));
  const touches = new Map<string, number>();
  for (const path of steps.flat()) touches.set(path, (touches.get(path) ?? 0) + 1);
  const stepsWithChanges = steps.filter((paths) => paths.length > 0).length;
  const kinds = new Map<string, SideKind>();
  for (const [path, count] of touches) {
    const { content } = states.findLast((code) => code.has(path))!.get(path)!;
    if (LOCK.test(path)) kinds.set(path, 'lock');
    else if (GENERATED_PATH.test(path) || GENERATED_MARK.test(content.slice(0, 400))) kinds.set(path, 'generated');
    else if (PROSE.test(path)) kinds.set(path, 'prose');
    else if (count >= FEWEST_HOT_COMMITS && count > stepsWithChanges / 2) kinds.set(path, 'hot');
  }
  return kinds;
}

/** The paths that can stay as they are in the base while every test still passes at the last commit. */
export async function unneededByTests(
  paths: readonly string[],
  history: readonly Revision[],
  tests: readonly string[],
  runTests: RunTests,
): Promise<string[]> {
  const [base, last] = [history[0]!, history.at(-1)!];
  const found: string[] = [];
  const tryGroup = async (group: readonly string[]): Promise<void> => {
    const results = await runTests(withPathsOf(last.code, base.code, [...found, ...group]), last.tests);
    if (passesAll(results, tests)) found.push(...group);
    else if (group.length > 1) {
      await tryGroup(group.slice(0, group.length >> 1));
      await tryGroup(group.slice(group.length >> 1));
    }
  };
  if (paths.length > 0) await tryGroup(paths);
  return found;
}

/**
 * Gives all the changes to each pooled file, and to the version number in any file, to the last step that made one.
 * No two patches then overlap there, and the last state is unchanged.
 */
export function poolChanges(states: readonly Code[], paths: readonly string[]): Code[] {
  const result = states.map((code) => new Map(code));
  const steps = states.slice(1).map((after, step) => new Set(changedPaths(states[step]!, after)));
  for (const path of new Set(steps.flatMap((changed) => [...changed]))) {
    const lastStep = steps.findLastIndex((changed) => changed.has(path));
    const first = states[0]!.get(path);
    const firstVersion = states.map((code) => code.get(path)?.content.match(VERSION_LINE)?.[0]).find(Boolean);
    for (const code of result.slice(1, lastStep + 1)) {
      const entry = code.get(path);
      if (paths.includes(path)) {
        if (first) code.set(path, first);
        else code.delete(path);
      } else if (firstVersion && isText(entry)) {
        code.set(path, { ...entry, content: entry.content.replace(VERSION_LINE, () => firstVersion) });
      }
    }
  }
  return result;
}
