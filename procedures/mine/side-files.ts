import { changedPaths, isText, type Code } from './code.js';
import { SOURCE } from './symbols.js';

const GENERATED_PATH =
  /(^|\/)(dist|vendor|generated|__generated__)\/|\.(min\.(js|css)|map|pb\.go)$|_pb2\.py$|[._]gen\.\w+$/;
const GENERATED_MARK = /@generated|\bgenerated\b.*\bdo not edit\b|\bauto-?generated\b/i;
const VERSION_LINE = /^[ \t]*(?:export )?(?:const |var )?["']?_*version_*["']?[ \t]*[:=][ \t]*["']?v?\d.*/im;
const FEWEST_HOT_COMMITS = 3;

/** The changed files that may be no part of any unit's work: all but the ordinary source that units' commits change. */
export function sideFiles(states: readonly Code[], units: readonly number[]): string[] {
  const steps = states.map((after, commit) => changedPaths(states[commit - 1] ?? after, after));
  const touches = new Map<string, number>();
  for (const path of steps.flat()) touches.set(path, (touches.get(path) ?? 0) + 1);
  const stepsWithChanges = steps.filter((paths) => paths.length > 0).length;
  const ofUnits = new Set(units.flatMap((commit) => steps[commit]!));
  // A file that takes the place of a folder, or gives way to one, cannot stay as it is.
  const folders = new Set([...touches.keys()].flatMap(foldersOf));
  const clashes = (path: string): boolean => folders.has(path) || foldersOf(path).some((folder) => touches.has(folder));
  const isSide = (path: string, count: number): boolean => {
    const { content } = states.findLast((code) => code.has(path))!.get(path)!;
    const isGenerated = GENERATED_PATH.test(path) || GENERATED_MARK.test(content.slice(0, 400));
    const isHot = count >= FEWEST_HOT_COMMITS && count > stepsWithChanges / 2;
    return !ofUnits.has(path) || !SOURCE.test(path) || isGenerated || isHot;
  };
  return [...touches].flatMap(([path, count]) => (isSide(path, count) && !clashes(path) ? [path] : [])).sort();
}

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Keeps each file's first version number: for good, or until its last change, so that no two patches overlap there. */
export function holdVersions(states: readonly Code[], until: 'the end' | 'its last change'): Code[] {
  const result = states.map((code) => new Map(code));
  const steps = states.slice(1).map((after, step) => new Set(changedPaths(states[step]!, after)));
  for (const path of new Set(steps.flatMap((changed) => [...changed]))) {
    const end = until === 'the end' ? states.length : steps.findLastIndex((changed) => changed.has(path)) + 1;
    const firstVersion = states.map((code) => code.get(path)?.content.match(VERSION_LINE)?.[0]).find(Boolean);
    for (const code of result.slice(1, end)) {
      const entry = code.get(path);
      if (firstVersion && isText(entry))
        code.set(path, { ...entry, content: entry.content.replace(VERSION_LINE, () => firstVersion) });
    }
  }
  return result;
}
