import { posix } from 'node:path';
import { globTest } from '../../store/globs.js';
import { changes, leavesOf, nodeAt, type Node, type PathTest, type Tree } from '../../store/tree.js';
import type { SnapshotView } from './ecosystem.js';
import { edited, foldersAbove, INSTALLED } from './paths.js';

const CACHE = new RegExp(
  [
    String.raw`\.(py[co]|tsbuildinfo)$`,
    String.raw`(^|/)(__pycache__|\.(pytest_cache|mypy_cache|hypothesis|gradle|tap|vite|vitest|jest-cache|turbo))(/|$)`,
    String.raw`(^|/)node_modules/\.cache(/|$)`,
  ].join('|'),
);
const OBJECT_FILE = /\.(o|obj|a|so|dylib|class|gch)$/;
/** A rule such as `%.c: %.y` fits these too, and a source that is made older would not be built again. */
const SOURCE_FILE = /\.(c|cc|cpp|cxx|h|hh|hpp|s|S|go|rs|java)$/;
const MAKEFILES = ['Makefile', 'makefile', 'GNUmakefile'];
/** Older than any source, and still a time that a zip file can hold. */
const LONG_AGO = Date.UTC(1980, 0, 3) * 1000;
/** Some tools compare times in whole seconds. */
const CLOCK_STEP = 2e6;

/** Makes sure that the tester builds from the source, whatever the agent's builds left. */
export class BuildCaches {
  private readonly startedAt: number;

  constructor(private readonly start: Tree) {
    this.startedAt = [...leavesOf(start)].reduce((latest, [, { mtime }]) => Math.max(latest, mtime), 0);
  }

  async clear(workspace: SnapshotView): Promise<Tree> {
    const { snapshot, goldPaths } = workspace;
    const targets = new Map<string, PathTest>();
    const edits = new Map<string, Node | undefined>();
    const now = Date.now() * 1000;
    for (const { path, change } of changes(this.start, snapshot)) {
      if (INSTALLED.test(path) && !CACHE.test(path)) continue;
      const node = nodeAt(snapshot, path);
      const target = targetFolderOf(path, snapshot);
      // What `setup` built comes back whole, with its times, so that every source that changed since is newer.
      if (target) edits.set(target, nodeAt(this.start, target));
      if (goldPaths.has(path) && (target || CACHE.test(path))) edits.set(path, node);
      else if (target) continue;
      else if (CACHE.test(path)) edits.set(path, undefined);
      else if (node?.kind !== 'file') continue;
      else if (await isOutput(path, node.mode, workspace, targets)) edits.set(path, { ...node, mtime: LONG_AGO });
      else if (change === 'changed' && node.mtime < this.startedAt + CLOCK_STEP)
        edits.set(path, { ...node, mtime: now });
    }
    return edited(snapshot, edits);
  }
}

/** A source folder may be called `target` too, so only the one beside a manifest counts. */
function targetFolderOf(path: string, snapshot: Tree): string | undefined {
  const isTarget = (folder: string): boolean =>
    nodeAt(snapshot, `${folder}/.rustc_info.json`) !== undefined ||
    (posix.basename(folder) === 'target' &&
      ['Cargo.toml', 'pom.xml'].some((name) => nodeAt(snapshot, posix.join(folder, '..', name))));
  return foldersAbove(`${path}/`)
    .map((folder) => folder.slice(0, -1))
    .findLast((folder) => folder !== '' && isTarget(folder));
}

/** An output is made older and not removed, so that a file which no rule builds is still there. */
async function isOutput(
  path: string,
  mode: number,
  workspace: SnapshotView,
  targets: Map<string, PathTest>,
): Promise<boolean> {
  if (OBJECT_FILE.test(path)) return true;
  if (SOURCE_FILE.test(path)) return false;
  for (const folder of foldersAbove(path)) {
    const makefile = MAKEFILES.map((name) => folder + name).find((file) => nodeAt(workspace.snapshot, file));
    if (!makefile) continue;
    const isTarget = targets.get(folder) ?? targetsOf(await workspace.read(workspace.snapshot, makefile));
    targets.set(folder, isTarget);
    if (isTarget(path.slice(folder.length), false)) return true;
    const isProgram = (mode & 0o100) !== 0 && posix.extname(path) === '';
    if (isProgram && !(await workspace.read(workspace.snapshot, path)).startsWith('#!')) return true;
  }
  return false;
}

/** The targets of rules that have prerequisites, as far as plain variables spell them out. */
function targetsOf(makefile: string): PathTest {
  const text = makefile.replace(/\\\r?\n/g, ' ');
  const assignments = [...text.matchAll(/^(\w+)\s*[:?]?=(.*)/gm)];
  const variables = new Map(assignments.map(([, name = '', value = '']) => [name, value.trim()]));
  const expand = (words: string): string =>
    words.replace(/\$[({](\w+)[)}]/g, (whole, name: string) => variables.get(name) ?? whole);
  const names = [...text.matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=]) *[^\s=]/gm)].flatMap(([, words = '']) =>
    expand(expand(words)).trim().split(/\s+/),
  );
  const globs = names.filter((name) => name !== '%').map((name) => posix.normalize(name).replace('%', '*'));
  // A phony target, such as `test` or `docs`, may share its name with a folder of sources.
  const matches = globTest([...globs.map((glob) => (glob.includes('*') ? glob : `/${glob}`)), '!*/']);
  return (path) => matches(path, false);
}
