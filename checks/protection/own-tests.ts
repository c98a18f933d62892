import { leavesOf, nodeAt, type Change, type Tree } from '../../store/tree.js';
import type { Ecosystem, Modules, Workspace } from './ecosystem.js';
import { foldersAbove, INSTALLED, TEST_FOLDER } from './paths.js';

/** `source` is the solution's. `test-like source` is too, but a runner would look for tests in it. */
export type Role = 'test' | 'source' | 'test-like source';

/** Tells tests and their helpers from source files that only look like them. */
export class TestFinder {
  private testFolders: Set<string> | undefined;
  /** By path and blob, since most files are the same from one snapshot to the next. */
  private readonly imports = new Map<string, ReadonlySet<string>>();

  constructor(private readonly ecosystems: readonly Ecosystem[]) {}

  async roleOf({ path, change }: Change, workspace: Workspace): Promise<Role> {
    const hasTestName = this.hasTestName(path, workspace);
    if (!hasTestName && !this.isInTestFolder(path, workspace)) return 'source';
    const modules = this.ecosystems.find((ecosystem) => ecosystem.modules?.path.test(path))?.modules;
    const isNew = change === 'added';
    // A data file that is new among the tests may be what the task asks for.
    if (!modules) return hasTestName || !isNew ? 'test' : 'source';

    const text = await workspace.read(isNew ? workspace.snapshot : workspace.given, path);
    const declaresTests = modules.declaresTests.test(text);
    const canBeSource = !declaresTests || !hasTestName || modules.notATest !== undefined;
    if (canBeSource && (await this.isImported(path, isNew, modules, workspace)))
      return declaresTests && hasTestName && isNew ? 'test-like source' : 'source';
    // Code may load a module by a name that it computes, so the name alone is not enough.
    const isAmongSource = isNew ? path.includes('/') && !TEST_FOLDER.test(path) : !this.isInTestFolder(path, workspace);
    return isAmongSource && !declaresTests && !modules.plainTestName?.test(path) ? 'source' : 'test';
  }

  private hasTestName(path: string, workspace: Workspace): boolean {
    return this.ecosystems.some((ecosystem) => ecosystem.isTest(path, workspace));
  }

  /** Whether it lies in a folder such as `tests/` in which the task keeps tests. */
  private isInTestFolder(path: string, workspace: Workspace): boolean {
    if (!TEST_FOLDER.test(path)) return false;
    const folders = (this.testFolders ??= new Set(
      filesOf(workspace.given)
        .filter(([file]) => this.hasTestName(file, workspace))
        .flatMap(([file]) => foldersAbove(file))
        .filter((folder) => TEST_FOLDER.test(`${folder.split('/').at(-2)}/`)),
    ));
    return foldersAbove(path).some((folder) => folders.has(folder));
  }

  /** A new file counts as imported if the task's own tests import it, since then the task asks for it. */
  private async isImported(path: string, isNew: boolean, modules: Modules, workspace: Workspace): Promise<boolean> {
    const isTest = (file: string): boolean => TEST_FOLDER.test(file) || this.hasTestName(file, workspace);
    const reaches = async (target: string, seen: Set<string>): Promise<boolean> => {
      for (const tree of isNew ? [workspace.snapshot, workspace.given] : [workspace.snapshot]) {
        for (const [file, blob] of filesOf(tree)) {
          if (seen.has(file) || !modules.path.test(file) || (tree === workspace.given && !isTest(file))) continue;
          const key = `${blob} ${file}`;
          const imports = this.imports.get(key) ?? new Set(modules.importsOf(file, await workspace.read(tree, file)));
          this.imports.set(key, imports);
          if (!modules.isAmong(target, imports, file, workspace)) continue;
          if (tree === workspace.given || !isTest(file)) return true;
          if (isNew && nodeAt(workspace.given, file)) continue;
          if (await reaches(file, seen.add(file))) return true;
        }
      }
      return false;
    };
    return reaches(path, new Set([path]));
  }
}

const listings = new WeakMap<Tree, [path: string, blob: string][]>();

function filesOf(tree: Tree): [path: string, blob: string][] {
  const files =
    listings.get(tree) ??
    [...leavesOf(tree)].flatMap<[string, string]>(([path, node]) =>
      node.kind === 'file' && !INSTALLED.test(path) ? [[path, node.blob]] : [],
    );
  listings.set(tree, files);
  return files;
}
