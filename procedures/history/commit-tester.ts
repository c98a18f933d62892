import { ApplicationFailure } from '@temporalio/common';
import pLimit from 'p-limit';
import { TesterPool, type Lane } from '../../activities/grading/tester-pool.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { checkDisk } from '../../activities/trial/outages.js';
import { noTests, runSuites, type RecipeRun } from '../../checks/recipe-run.js';
import { CommandSession } from '../../checks/session.js';
import { TestCommands } from '../../checks/test-command.js';
import type { TaskSpec } from '../../tasks/task.js';
import { TestNames, type Renamed } from '../../dags/test-names.js';
import { contentOf } from '../../store/manifests.js';
import { touched, underlay, type Tree } from '../../store/tree.js';
import { chooseRecipe } from '../../tasks/history/choose-recipe.js';
import type { Recipe } from '../../tasks/history/recipe.js';
import type { TestSettings } from './events.js';
import { describeEnvironment, RunCache, type CachedRun } from './run-cache.js';
import { SetupCache } from './setup-cache.js';
import { SetupLayers } from './setup-layers.js';
import { TestFiles } from './test-files.js';

export interface TestRequest {
  files: Tree;
  /** The version of the project whose recipe and dependencies the files are tested with. By default, the files. */
  project?: Tree;
  /** A new number runs the tests again. */
  attempt?: number;
  /** In place of the project's own. */
  recipe?: Recipe;
  /** Runs `setup` on exactly the project's files, and does not share it with versions that have the same manifests. */
  hasOwnSetup?: boolean;
  /** In place of the task's limit for a command. */
  timeoutMs?: number;
  /** In place of the task's way to read results. */
  results?: TaskSpec['results'];
}

/** A run of the tests, each under the first name that it had. */
export type TestRun = Omit<CachedRun, 'tests'> & Renamed;

/** What outlives the tester, so that a later one starts sooner. */
interface Keeping {
  /** What `setup` leaves goes to Pawl's cache. */
  keepsSetup?: boolean;
  /** The testers' copies of the files stay where they are. */
  keepsFolders?: boolean;
}

/** Runs a project's own tests on any tree: a commit, a mixture of commits or a work tree. Equal files are tested once. */
export class CommitTester {
  readonly names = new TestNames();
  /** Names are settled for one run at a time, or two runs could each give a new test its first name. */
  private readonly oneAtATime = pLimit(1);
  private readonly recipes = new WeakMap<Tree, Recipe>();
  readonly testFiles: TestFiles;
  private readonly cache: RunCache;
  private readonly setups: SetupCache | null;
  private readonly layers: SetupLayers;
  private readonly parallel: TesterPool;
  private readonly serial: TesterPool;
  /** False if the tests are somewhere unusual, so that the lack of test files says nothing. */
  readonly knowsTestFiles: boolean;

  /** `samples` are versions of the project in which to look for test files. */
  constructor(
    private readonly context: TrialContext,
    private readonly settings: TestSettings,
    samples: readonly Tree[],
    private readonly signal: AbortSignal,
    { keepsSetup = false, keepsFolders = false }: Keeping = {},
  ) {
    let environment: Promise<string> | undefined;
    const environmentKey = (): Promise<string> => (environment ??= describeEnvironment(context, settings, signal));
    this.testFiles = new TestFiles(settings.testFiles);
    this.knowsTestFiles = samples.some((tree) => this.testFiles.of(tree).entries.size > 0);
    this.cache = new RunCache(context, settings, environmentKey);
    this.setups = keepsSetup ? new SetupCache(context, settings, environmentKey) : null;
    this.layers = new SetupLayers(context, signal, this.setups);
    const shared = { blobs: this.setups?.store.blobs, keepsFolders };
    this.parallel = new TesterPool(context, settings.lanes, shared);
    const folder = context.provider.isolates || keepsFolders ? undefined : this.setups?.claimFolder();
    this.serial = new TesterPool(context, 1, { ...shared, name: 'only', folder });
  }

  /** Gives each test under the first name that it had, even if its name changes from run to run. */
  async test(request: TestRequest): Promise<TestRun> {
    const run = await this.runOnce(request);
    const again = async (nth: number): Promise<RecipeRun['tests']> =>
      (await this.runOnce({ ...request, attempt: (request.attempt ?? 0) + nth })).tests;
    return { ...run, ...(await this.oneAtATime(() => this.names.settle(run.tests, again, Date.now()))) };
  }

  async recipeOf(project: Tree): Promise<Recipe> {
    const { task, store, settings } = this.context;
    const given = { ...this.settings, reports: task.reports, hasMounts: settings.mounts.length > 0 };
    const recipe = this.recipes.get(project) ?? (await chooseRecipe(project, store.blobs, given));
    this.recipes.set(project, recipe);
    return recipe;
  }

  /** What a setup command leaves in the workspace and the home folder, when it is run on exactly these files. */
  leftBySetup(project: Tree, command: string | null): Promise<{ added: Tree; home: Tree }> {
    return this.serial.use(this.signal, ({ spec }) => this.layers.of(project, contentOf(project), command, spec));
  }

  async close(): Promise<void> {
    await Promise.all([this.serial.close(), this.parallel.close()]);
    await this.layers.close();
    await this.setups?.close();
  }

  private async runOnce(request: TestRequest): Promise<CachedRun> {
    const { context, signal, layers } = this;
    const { files, project = files, attempt = 0, timeoutMs: testTimeoutMs = context.task.testTimeoutMs } = request;
    const { results = context.task.results } = request;
    const recipe = request.recipe ?? (await this.recipeOf(project));
    const version = request.hasOwnSetup ? contentOf(project) : layers.versionOf(project, recipe.setup);
    if (recipe.suites.length === 0) return noTests('No tests were recognised.\n');
    const hasTests = this.testFiles.of(files).entries.size > 0 || !this.knowsTestFiles;

    const runIn = async ({ spec, tester }: Lane): Promise<RecipeRun> => {
      const layer = await layers.of(project, version, recipe.setup, spec);
      const contents = {
        files: underlay(touched(files, layer.mtime), layer.added),
        home: layer.home,
        layer: layer.name,
      };
      return tester.withSandbox(contents, (sandbox) => {
        const sessionWith = (task: TaskSpec): CommandSession =>
          new CommandSession(task, new TestCommands(task, sandbox, spec.folder, signal, context.deps.env));
        return runSuites(
          recipe,
          (commands) => sessionWith({ ...context.task, testTimeoutMs, results, ...commands }),
          hasTests,
        );
      });
    };
    // Without a file system of its own each lane has another path, and an install may remember the one that it saw.
    const pool = recipe.setup && !context.provider.isolates ? this.serial : this.parallel;
    return this.cache.once(
      [contentOf(files), recipe, version, hasTests, attempt, ...(request.results ? [results] : [])],
      async () => {
        const run = await pool.use(signal, (lane) => runIn(lane).catch(failedSetup));
        // What failed on a full disk must become no finding, and must not be kept for later audits.
        checkDisk(context.deps.run.path);
        return run;
      },
    );
  }
}

function failedSetup(error: unknown): RecipeRun {
  if (!(error instanceof ApplicationFailure)) throw error;
  return { ...noTests(error.message), unbuilt: error.message.replace(/(\. Its log|\n).*/s, ''), transient: true };
}
