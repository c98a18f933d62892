import type { TrialContext } from '../../activities/trial/context.js';
import { InputError } from '../../dags/input-error.js';
import { textsOf } from '../../store/texts.js';
import { overlay, type Tree } from '../../store/tree.js';
import type { Recipe } from '../../tasks/history/recipe.js';
import { counted } from '../../traces/figures.js';
import { listed } from '../../traces/printable.js';
import type { CommitTester, TestRequest, TestRun } from '../history/commit-tester.js';
import { endOfLog } from '../task-making/lines.js';
import { passedIn, passesAll } from '../task-making/passed-tests.js';
import { findBaseline, type Baseline } from './baseline.js';
import { CarvedFiles } from './carved-files.js';
import { shapeOf, type CarvedUnit, type CarvingReport, type Edge } from './carving.js';
import { wordsOf, type Piece } from './cutting/cut.js';
import type { CarveSettings } from './events.js';
import { withPlainTracebacks } from './isolation.js';
import { archivesIn, copiesInBase, downloadCaches, installedCopies } from './leaks.js';
import { findingOf, type Finding } from './probe.js';
import { openProject, withTexts, type Project } from './project.js';
import { makeUnits } from './units/index.js';
import { unsoundTests } from './verify.js';

const MAX_VERIFICATIONS = 6;
/** Time limits, as a least value and as a multiple of the suite's usual time. A stub can make a loop endless. */
const PROBE_LIMIT = { ms: 60_000, times: 10 };
const TASK_LIMIT = { ms: 300_000, times: 30 };

/** Carves one project. Every test run is cached in the run's folder, so it is cheap to make again after `resume`. */
export class Carver {
  private readonly warnings: string[] = [];

  private constructor(
    private readonly context: TrialContext,
    private readonly settings: CarveSettings,
    private readonly tester: CommitTester,
    private readonly source: Tree,
    readonly baseline: Baseline,
    readonly project: Project,
  ) {}

  static async open(
    context: TrialContext,
    settings: CarveSettings,
    tester: CommitTester,
    source: Tree,
  ): Promise<Carver> {
    // What is wrong with the files is said before any of their code runs.
    await projectOf(context, settings, source, []);
    if (!tester.knowsTestFiles)
      throw new InputError(
        'it has no test files. A package often leaves them out: carve its repository, or give --test-files GLOB.',
      );
    context.deps.onProgress('Testing the project as it is');
    const baseline = await findBaseline(source, tester, context.store.blobs, settings.testFiles);
    const project = await projectOf(context, settings, source, baseline.removedFiles);
    return new Carver(context, settings, tester, source, baseline, project);
  }

  /** Runs the suite without one piece. */
  async probe(piece: Piece): Promise<Finding> {
    const { project } = this;
    const code = await withTexts(
      project.solution,
      this.context.store.blobs,
      new Map([[piece.path, project.cut.without(piece)]]),
    );
    return findingOf(await this.test(code), this.baseline, project, piece);
  }

  /** Makes the units from the probes, and proves them sound. The project is without the files that it removed. */
  async finish(): Promise<{ report: CarvingReport; project: Project }> {
    const { context, settings, baseline, tester } = this;
    const { pieces } = this.project.cut;
    const needs = new Map(baseline.passing.map((test): [string, string[]] => [test, []]));
    const stays = new Map<string, string>();
    for (const piece of pieces) {
      const finding = await this.probe(piece);
      if ('stays' in finding) stays.set(piece.id, finding.stays);
      else for (const test of finding.tests) needs.get(test)?.push(piece.id);
    }
    const { units, edges } = await this.soundUnits(needs);

    context.deps.onProgress('Looking for copies of the carved code');
    const removedFiles = [...baseline.removedFiles, ...(await this.removableCopies(units))];
    const project = await projectOf(context, settings, this.source, removedFiles);
    const carved = new CarvedFiles(project, units, context.store.blobs);
    const { setup, build, suites } = await this.recipeForBase(carved, units);

    const keptFor = (reason?: string): string[] =>
      pieces.filter(({ id }) => !carved.pieces.has(id) && stays.get(id) === reason).map(({ id }) => id);
    const changing = [...needs.keys()].map((test): [string, string[]] => [test, tester.names.constantPartsOf(test)]);
    const dropped = baseline.passing.filter((test) => !needs.has(test));
    if (settings.units !== null && units.length < settings.units)
      this.warnings.push(
        `the tests tell only ${counted(units.length, 'unit')} apart, and --units asked for ${settings.units}.`,
      );
    const { command: suite, reports } = suites[0]!;
    const report: CarvingReport = {
      format: 1,
      source: settings.source,
      sha256: settings.sha256,
      commands: {
        setup,
        build,
        suite,
        results: context.task.results,
        reports,
        testTimeoutMs: this.limitMs(TASK_LIMIT),
      },
      testFiles: settings.testFiles,
      removedFiles,
      units,
      changingNames: Object.fromEntries(changing.filter(([test, parts]) => parts[0] !== test)),
      edges,
      ...shapeOf(units),
      leftOut: [...baseline.leftOut, ...dropped.map((test) => ({ test, reason: 'order-dependent' as const }))],
      kept: { atImport: keptFor('atImport'), untested: keptFor(), unprobed: keptFor('unprobed') },
      model: settings.model,
      warnings: this.warnings,
    };
    return { report, project };
  }

  /** Takes the unsound tests out of `needs`, until none is left. */
  private async soundUnits(needs: Map<string, string[]>): Promise<{ units: CarvedUnit[]; edges: Edge[] }> {
    const { context, project } = this;
    const { blobs } = context.store;
    const testWords = new Set([...(await textsOf(project.tests, blobs)).values()].flatMap(wordsOf));
    for (let tries = 0; tries < MAX_VERIFICATIONS; tries++) {
      const made = makeUnits(project.cut, needs, { wanted: this.settings.units, testWords });
      if (made.units.length === 0)
        throw new InputError(
          'no test fails without any one of its functions. The tests may run another copy of the code: mend --test or --build.',
        );
      const carved = new CarvedFiles(project, made.units, blobs);
      let done = 0;
      const unsound = await unsoundTests(made.units, async (built) => {
        const passed = passedIn(await this.test(await carved.with(built)));
        if (++done % 20 === 1)
          context.deps.onProgress(`Testing each unit on its prerequisites: ${done}/${2 * made.units.length + 2}`);
        return passed;
      });
      if (unsound.size === 0) return made;
      for (const test of unsound) needs.delete(test);
    }
    throw new InputError('its tests give different results from run to run. Leave the flaky ones out with --test CMD.');
  }

  /** The files that may hold a copy of carved code, and that the tests can do without. It warns of the others. */
  private async removableCopies(units: readonly CarvedUnit[]): Promise<string[]> {
    const { blobs } = this.context.store;
    const carved = new CarvedFiles(this.project, units, blobs);
    const base = await carved.base();
    const copies = await copiesInBase(base, carved, blobs);
    const suspects = [
      ...[...copies].map(([path, pieces]) => ({ path, holds: `holds code much like that of ${listed(pieces)}` })),
      ...archivesIn(base).map((path) => ({ path, holds: 'is an archive, which may hold the answer' })),
    ];
    const gold = await carved.with(new Set(units.map(({ id }) => id)));
    const removed: string[] = [];
    for (const { path, holds } of suspects) {
      const isCut = carved.files.some((file) => file.path === path);
      const without = await withTexts(gold, blobs, new Map([...removed, path].map((gone) => [gone, null])));
      if (!isCut && passesUnits(await this.test(without), units)) removed.push(path);
      else this.warnings.push(`${path} stays in the base, and ${holds}.`);
    }
    return removed;
  }

  /** Proves that `setup` works on the base too, and has it remove any copy of the library that it fetches. */
  private async recipeForBase(carved: CarvedFiles, units: readonly CarvedUnit[]): Promise<Recipe> {
    const base = await carved.base();
    const gold = await carved.with(new Set(units.map(({ id }) => id)));
    const test = (recipe: Recipe): Promise<TestRun> => this.test(gold, { project: base, hasOwnSetup: true, recipe });
    const { recipe } = this.baseline;
    const run = await test(recipe);
    if (!passesUnits(run, units)) {
      const why = run.unbuilt ?? 'tests fail that passed before';
      throw new InputError(
        `its setup does not work without the carved code and the tests: ${why}. Give --setup a command that only installs dependencies.\n${endOfLog(run.log)}`,
      );
    }
    const left = await this.tester.leftBySetup(base, recipe.setup);
    const copies = [...(await installedCopies(left, carved, this.context.store.blobs)), ...downloadCaches(left.home)];
    if (copies.length === 0) return recipe;
    const cleaned = { ...recipe, setup: `(\n${recipe.setup}\n) && rm -rf ${copies.join(' ')}` };
    if (passesUnits(await test(cleaned), units)) return cleaned;
    throw new InputError(
      `its tests fail without these, which its setup leaves and which may hold the answer: ${listed(copies)}. Give --setup and --test commands that do not need them.`,
    );
  }

  private test(code: Tree, request: Partial<TestRequest> = {}): Promise<TestRun> {
    const recipe = withPlainTracebacks(this.baseline.recipe);
    const files = overlay(code, this.baseline.hidden);
    return this.tester.test({ files, project: this.source, recipe, timeoutMs: this.limitMs(PROBE_LIMIT), ...request });
  }

  private limitMs({ ms, times }: typeof PROBE_LIMIT): number {
    const { task, record } = this.context;
    const suiteMs = record.notesOf('carve-surveyed')[0]?.suiteMs ?? this.baseline.ms;
    return this.settings.hasTimeLimit ? task.testTimeoutMs : Math.max(ms, times * suiteMs);
  }
}

async function projectOf(
  { store }: TrialContext,
  settings: CarveSettings,
  source: Tree,
  removedFiles: string[],
): Promise<Project> {
  const skeleton = settings.skeleton === null ? undefined : await store.trees.load(settings.skeleton);
  return openProject(source, store.blobs, { ...settings, skeleton, removedFiles });
}

function passesUnits(run: TestRun, units: readonly CarvedUnit[]): boolean {
  const names = units.flatMap(({ tests, guards }) => [...tests, ...guards]);
  return passesAll(run, names);
}
