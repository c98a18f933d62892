import pLimit from 'p-limit';
import { TestNames, type Renamed } from '../../dags/test-names.js';
import type { Verdict } from '../../dags/verdicts.js';
import { globTest } from '../../store/globs.js';
import { contentOf } from '../../store/manifests.js';
import { leavesOf, nodeAt, overlay, splitter, type FileNode, type Split, type Tree } from '../../store/tree.js';
import { CommitTrees } from '../../tasks/history/commit-trees.js';
import { recognise, TEST_FILES } from '../../tasks/history/projects/index.js';
import type { Commit } from '../../tasks/history/range.js';
import type { Recipe } from '../../tasks/history/recipe.js';
import { Repository } from '../../tasks/history/repository.js';
import type { Gap } from '../../checks/readers/index.js';
import type { History } from './events.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { Lanes } from './lanes.js';
import { OutcomeCache } from './outcome-cache.js';

/** What one run of a project's tests gave. */
export interface Outcome {
  tests: Map<string, Verdict>;
  gaps: Gap[];
  /** Why no test ran. */
  unbuilt: string | null;
  log: string;
  /** Another machine, or another day, might do better: a time-out, a failed download, a missing program. */
  transient?: boolean;
  /** It was known already. */
  cached?: boolean;
}

/** Tests the commits of a history, and mixtures of them. Equal files are tested once. */
export class Prober {
  readonly commits: readonly Commit[];
  readonly trees: CommitTrees;
  readonly names = new TestNames();
  /** Two probes that met a test together would each take its name for the first. */
  private readonly oneAtATime = pLimit(1);
  private readonly history: History;
  private readonly recipes = new Map<number, Promise<Recipe>>();
  private readonly split: (tree: Tree) => Split;
  private readonly lanes: Lanes;

  private constructor(
    private readonly context: TrialContext,
    readonly repository: Repository,
    private readonly cache: OutcomeCache,
  ) {
    this.history = context.record.header.history!;
    this.commits = this.history.commits;
    this.trees = new CommitTrees(repository, context.store.blobs);
    this.split = splitter(globTest(this.history.testFiles.length > 0 ? this.history.testFiles : TEST_FILES));
    this.lanes = new Lanes(context, this.history.lanes);
  }

  static async open(context: TrialContext, signal: AbortSignal): Promise<Prober> {
    return new Prober(
      context,
      await Repository.open(context.record.header.history!.repository),
      await OutcomeCache.open(context, signal),
    );
  }

  treeOf(commit: number): Promise<Tree> {
    return this.trees.of(this.commits[commit]!.hash);
  }

  /** What was recognised at this commit, and what the user gave in its place. */
  recipeOf(commit: number): Promise<Recipe> {
    if (!this.recipes.has(commit)) {
      const recipe = this.readRecipe(commit);
      this.recipes.set(commit, recipe);
      // A retry must not meet the last try's failure.
      recipe.catch(() => this.recipes.delete(commit));
    }
    return this.recipes.get(commit)!;
  }

  testFilesOf(tree: Tree): Tree {
    return this.split(tree).matched;
  }

  /** False if the tests are somewhere unusual, so that their absence says nothing. */
  async knowsTestFiles(): Promise<boolean> {
    const ends = [await this.treeOf(0), await this.treeOf(this.commits.length - 1)];
    return ends.some((tree) => this.testFilesOf(tree).entries.size > 0);
  }

  /** One tree's code, with another's test files in place of its own. */
  withTestsOf(code: Tree, tests: Tree): Tree {
    return code === tests ? code : overlay(this.split(code).rest, this.testFilesOf(tests));
  }

  /** Tests any files as this commit is tested. Another `attempt` runs them again. */
  async probe(
    files: Tree,
    commit: number,
    signal: AbortSignal,
    attempt = 0,
  ): Promise<Omit<Outcome, 'tests'> & Renamed> {
    const outcome = await this.test(files, commit, signal, attempt);
    const again = async (nth: number): Promise<Outcome['tests']> =>
      (await this.test(files, commit, signal, attempt + nth)).tests;
    return { ...outcome, ...(await this.oneAtATime(() => this.names.settle(outcome.tests, again, Date.now()))) };
  }

  close(): Promise<void> {
    return this.lanes.close();
  }

  private async test(files: Tree, commit: number, signal: AbortSignal, attempt: number): Promise<Outcome> {
    const recipe = await this.recipeOf(commit);
    if (recipe.suites.length === 0)
      return { tests: new Map(), gaps: [], unbuilt: null, log: 'No tests were recognised.\n' };
    const own = await this.treeOf(commit);
    const hasTests = this.testFilesOf(files).entries.size > 0 || !(await this.knowsTestFiles());
    const key = [contentOf(files), recipe, this.lanes.manifestsOf(own), hasTests, attempt];
    return this.cache.once(key, () => this.lanes.test({ files, own, recipe, hasTests }, signal));
  }

  private async readRecipe(commit: number): Promise<Recipe> {
    const { test, setup, build } = this.history;
    const { task, store, settings } = this.context;
    const tree = await this.treeOf(commit);
    const paths = [...leavesOf(tree)].flatMap(([path, { kind }]) => (kind === 'file' ? [path] : []));
    const read = async (path: string): Promise<string> =>
      (await store.blobs.get((nodeAt(tree, path) as FileNode).blob)).toString();
    const found = (await recognise({ paths, read })) ?? { setup: null, tools: [], build: null, suites: [] };
    // A user's own command gets the recognised set-up if it calls a program that needs it, and brings no tools of its own.
    const words = test?.split(/[\s;&|()='"]+/) ?? [];
    const bringsTools = settings.mounts.length > 0 || words.some((word) => /^\/(?!dev\/)/.test(word));
    const suitsTest = test === null || (!bringsTools && words.some((word) => found.tools.includes(word)));
    const suites =
      test === null
        ? found.suites
        : [{ package: '', command: test, reports: test.includes('mvn') ? (found.suites[0]?.reports ?? []) : [] }];
    return {
      setup: (setup ?? (suitsTest ? found.setup : null)) || null,
      tools: found.tools,
      build: (build ?? (test === null ? found.build : null)) || null,
      suites: suites.map((suite) => (task.reports.length > 0 ? { ...suite, reports: task.reports } : suite)),
    };
  }
}
