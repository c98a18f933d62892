import type { Tree } from '../../store/tree.js';

/** One file as the agent left it, as it started and as gold leaves it. A file that is absent is empty. */
export interface Versions {
  own: string;
  start: string;
  gold: string;
}

/** A kind of file that holds both the solution's work and something of the tests. */
export interface SharedFile {
  path: RegExp;
  /** The agent's text with the task's part put back. It returns `own` itself if that part is unchanged. */
  overrule(versions: Versions): string;
  /** Whether the task's part is tests rather than settings, so that adding to it is ordinary work. */
  holdsTests?: boolean;
  /** Whether the task's part can stand alone, should the agent remove the file. */
  outlivesRemoval?: boolean;
}

/** What is known of the task, and of the snapshot in hand. */
export interface SnapshotView {
  snapshot: Tree;
  /** The start, with the hidden files over it. */
  given: Tree;
  goldPaths: ReadonlySet<string>;
  /** Whether gold or a unit's `scope` asks for the file. */
  isAsked(path: string): boolean;
  /** The task's build and test commands, a line each. */
  commands: string;
  /** The text of a file, or nothing if it is absent. */
  read(tree: Tree, path: string): Promise<string>;
  readGold(path: string): Promise<string>;
}

/** For a language in which a test and a source module may have the same kind of name. */
export interface Modules {
  path: RegExp;
  declaresTests: RegExp;
  /** Whether a file offers anything to code that loads it. */
  defines: Pick<RegExp, 'test'>;
  /** Names that only a test or an imported module would have, wherever it lies. */
  plainTestName?: RegExp;
  /** What a file imports, in the form that `nameOf` gives. */
  importsOf(path: string, text: string): string[];
  nameOf(path: string): string;
  /** Whether an importer that has the module's name means this file, where a name can stand for several. */
  isMeant?(path: string, imports: ReadonlySet<string>, importer: string, workspace: SnapshotView): boolean;
  /** A last line that keeps the runner from taking tests out of a module. */
  notATest?: string;
}

/** Texts to lay over the tester's copy, and the agent's files whose effect on the runner they undo. */
export interface Repair {
  files: Map<string, string>;
  attempts: string[];
}

/** How one language's test runners find their tests, their settings and their caches. */
export interface LanguageRules {
  /** Globs of files through which a runner loads code unasked, or that would stand in for the runner. */
  runnerFiles: string[];
  /** More of those, where a glob cannot tell. */
  isRunnerFile?(path: string, workspace: SnapshotView): boolean;
  /** Whether a runner would take the file for a test, or for a test's data. */
  isTest(path: string, workspace: SnapshotView): boolean;
  /** What makes a test of the agent's an attempt on the runner. */
  runnerHook?: RegExp;
  modules?: Modules;
  sharedFiles: SharedFile[];
  repairs?: ((changed: readonly string[], workspace: SnapshotView) => Promise<Repair>)[];
}
