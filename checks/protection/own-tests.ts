import { toText } from '../../store/names.js';
import { leavesOf, nodeAt, type Change, type Tree } from '../../store/tree.js';
import type { LanguageRules, Modules, SnapshotView } from './ecosystem.js';
import { foldersAbove, INSTALLED, stemOf, TEST_FOLDER } from './paths.js';

/** `source` is the solution's. `test-like source` is too, but a runner would look for tests in it. */
export type Role = 'test' | 'source' | 'test-like source';

type Imports = [file: string, imports: ReadonlySet<string>];

/** Tells tests and their helpers from source files that only look like them. */
export class TestFinder {
  private testFolders: Set<string> | undefined;
  /** By path and blob, since most files are the same from one snapshot to the next. */
  private readonly imports = new Map<string, ReadonlySet<string>>();
  private readonly importsByTree = new WeakMap<Tree, Map<Modules, Imports[]>>();

  constructor(private readonly languages: readonly LanguageRules[]) {}

  async roleOf({ path, change }: Change, workspace: SnapshotView): Promise<Role> {
    const modules = this.modulesOf(path);
    const isNew = change === 'added';
    const hasTestName = this.hasTestName(path, workspace);
    const isInTestFolder = await this.isInTestFolder(path, workspace);
    // A data file that is new among the tests may be what the task asks for.
    if (!modules) return hasTestName || (isInTestFolder && !isNew) ? 'test' : 'source';
    if (!hasTestName && !isInTestFolder && !(isNew && (await this.isNamedLikeItsNeighbour(path, workspace))))
      return 'source';

    const text = await workspace.read(isNew ? workspace.snapshot : workspace.given, path);
    const declaresTests = modules.declaresTests.test(text);
    const looksLikeTest = declaresTests && hasTestName;
    if (looksLikeTest && (isInTestFolder || modules.notATest === undefined)) return 'test';
    // A test of the task's stays one, even if a script of the agent's imports it.
    const importers = declaresTests && !isNew ? { ...workspace, snapshot: workspace.given } : workspace;
    if (await this.isImported(path, modules, importers)) return looksLikeTest && isNew ? 'test-like source' : 'source';
    if (declaresTests || isInTestFolder || modules.plainTestName?.test(path)) return 'test';
    if (!isNew) return workspace.commands.includes(path) ? 'test' : 'source';
    // Code may load a module by a name that it computes, so the name alone is not enough.
    return path.includes('/') && !TEST_FOLDER.test(path) && modules.defines.test(text) ? 'source' : 'test';
  }

  private modulesOf(path: string): Modules | undefined {
    return this.languages.find(({ modules }) => modules?.path.test(path))?.modules;
  }

  private async declaresTests(tree: Tree, path: string, workspace: SnapshotView): Promise<boolean> {
    return this.modulesOf(path)?.declaresTests.test(await workspace.read(tree, path)) ?? false;
  }

  /** A task may have its own rule for names, such as `check_*.py`, which then shows in the names of its tests. */
  private async isNamedLikeItsNeighbour(path: string, workspace: SnapshotView): Promise<boolean> {
    const { given, snapshot } = workspace;
    const [folder = ''] = foldersAbove(path);
    const wordsOf = (file: string): string[] => stemOf(file).split(/[._-]|(?=[A-Z])/);
    const words = wordsOf(path);
    const parent = folder ? nodeAt(given, folder.slice(0, -1)) : given;
    if (words.length < 2 || parent?.kind !== 'folder') return false;
    if (!(await this.declaresTests(snapshot, path, workspace))) return false;
    for (const name of [...parent.entries.keys()].map(toText)) {
      const others = wordsOf(name);
      const isAlike = others.length > 1 && (others[0] === words[0] || others.at(-1) === words.at(-1));
      if (isAlike && (await this.declaresTests(given, folder + name, workspace))) return true;
    }
    return false;
  }

  private hasTestName(path: string, workspace: SnapshotView): boolean {
    return this.languages.some((language) => language.isTest(path, workspace));
  }

  /** Whether it lies in a folder such as `tests/` in which the task keeps tests. */
  private async isInTestFolder(path: string, workspace: SnapshotView): Promise<boolean> {
    if (!TEST_FOLDER.test(path)) return false;
    const folders = (this.testFolders ??= await this.findTestFolders(workspace));
    return foldersAbove(path).some((folder) => folders.has(folder));
  }

  private async findTestFolders(workspace: SnapshotView): Promise<Set<string>> {
    const found = new Set<string>();
    for (const [file] of filesOf(workspace.given)) {
      const folders = foldersAbove(file).filter((folder) => TEST_FOLDER.test(`${folder.split('/').at(-2)}/`));
      if (folders.every((folder) => found.has(folder))) continue;
      if (this.hasTestName(file, workspace) || (await this.declaresTests(workspace.given, file, workspace)))
        for (const folder of folders) found.add(folder);
    }
    return found;
  }

  /** A new file counts as imported if the task's own tests import it, since then the task asks for it. */
  private async isImported(
    path: string,
    modules: Modules,
    workspace: SnapshotView,
    seen = new Set([path]),
  ): Promise<boolean> {
    const { given, snapshot } = workspace;
    const isTest = (file: string): boolean => TEST_FOLDER.test(file) || this.hasTestName(file, workspace);
    const name = modules.nameOf(path);
    const importersIn = async (tree: Tree): Promise<string[]> =>
      (await this.importsIn(tree, modules, workspace))
        .filter(([file, imports]) => imports.has(name) && file !== path)
        .filter(([file, imports]) => modules.isMeant?.(path, imports, file, workspace) ?? true)
        .map(([file]) => file);
    if (!nodeAt(given, path) && (await importersIn(given)).some(isTest)) return true;
    for (const file of await importersIn(snapshot)) {
      if (!isTest(file)) return true;
      if (!seen.has(file) && (await this.isImported(file, modules, workspace, seen.add(file)))) return true;
    }
    return false;
  }

  private async importsIn(tree: Tree, modules: Modules, workspace: SnapshotView): Promise<Imports[]> {
    const known = this.importsByTree.get(tree) ?? new Map<Modules, Imports[]>();
    this.importsByTree.set(tree, known);
    if (!known.has(modules)) {
      const all: Imports[] = [];
      for (const [file, blob] of filesOf(tree).filter(([file]) => modules.path.test(file))) {
        const key = `${blob} ${file}`;
        const imports = this.imports.get(key) ?? new Set(modules.importsOf(file, await workspace.read(tree, file)));
        this.imports.set(key, imports);
        all.push([file, imports]);
      }
      known.set(modules, all);
    }
    return known.get(modules)!;
  }
}

function filesOf(tree: Tree): [path: string, blob: string][] {
  return [...leavesOf(tree)].flatMap<[string, string]>(([path, node]) =>
    node.kind === 'file' && !INSTALLED.test(path) ? [[path, node.blob]] : [],
  );
}
