import type { ModelClient } from '../../agents/model/client.js';
import { InputError } from '../../dags/input-error.js';
import { flatten } from '../../store/flat-tree.js';
import { endOfLog } from '../task-making/lines.js';
import type { RunTests } from './code.js';
import { mine, type Mined } from './mine.js';
import { requireFree, writeWhole } from '../../tasks/out-folder.js';
import type { MiningReport, Requirement } from './report.js';
import { unitIds } from './requirements.js';
import type { EventBody } from '../../traces/events.js';
import { withGraderModel } from '../../activities/model/grader-model.js';
import type { CommitHistory } from '../history/commit-history.js';
import { jobOf } from '../history/events.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { describeUnits } from './describe-units.js';
import { Progress } from './progress.js';
import { Revisions } from './revisions.js';
import { suiteOf, writeTaskFiles, type MinedTask } from './task-files.js';

/** Makes a task of a history, and returns the model calls that it took. */
export async function mineTask(
  context: TrialContext,
  history: CommitHistory,
  signal: AbortSignal,
): Promise<EventBody[]> {
  const { out, model } = jobOf(context.record, 'mine');
  const { tester, hashOf } = history;
  requireFree(out);
  requireFirstParents(history);
  // A task has one set-up and one way to test, so every commit is tested as the last one is.
  const last = history.commits.length - 1;
  const project = await history.treeOf(last);
  const recipe = await tester.recipeOf(project);
  if (recipe.suites.length === 0)
    throw new InputError('no test command was recognised at the last commit. Give --test CMD.');
  const revisions = await Revisions.read(history, context.store.blobs);
  const progress = new Progress(context.deps.onProgress);
  const runTests: RunTests = async (code, tests, attempt) => {
    const run = await tester.test({ files: await revisions.treeOf(code, tests), project, attempt });
    if (!run.cached) progress.countRun();
    return run;
  };

  const { unbuilt, log } = await tester.test({ files: project });
  if (unbuilt) {
    throw new InputError(
      `no test runs at the last commit: ${unbuilt}. Mend --test, --setup or --build, or end --range earlier.\n${endOfLog(log)}`,
    );
  }

  const warnings: string[] = [];
  const mineAndDescribe = async (client: ModelClient | null): Promise<[Mined, Requirement[]]> => {
    const mined = await mine(revisions.all, {
      runTests,
      suiteOf: (test) => suiteOf(recipe, test),
      onStage: progress.begin,
    });
    return [
      mined,
      await describeUnits(mined.units, {
        history,
        blobs: context.store.blobs,
        client,
        signal,
        warn: (text) => warnings.push(text),
      }),
    ];
  };
  // The model is opened before the work starts, so that a missing key is reported at once.
  const { result, spent } = model
    ? await withGraderModel(context, model, mineAndDescribe)
    : { result: await mineAndDescribe(null), spent: [] };
  const [mined, requirements] = result;

  const ids = unitIds(
    mined.units.map(({ commit, tests }, unit) => ({ title: requirements[unit]!.title, tests, hash: hashOf(commit) })),
  );
  const units = mined.units.map((unit, at) => {
    const needs = mined.edges
      .needsOf(at)
      .map((need) => ids[need]!)
      .sort();
    return { ...unit, id: ids[at]!, needs, requirement: requirements[at]! };
  });
  const report: MiningReport = {
    format: 1,
    base: hashOf(0),
    last: hashOf(last),
    model,
    ...describeGraph(mined, units, hashOf),
    warnings,
  };
  const filesAt = async (commit: number): Promise<MinedTask['base']> => ({
    files: flatten(await history.treeOf(commit)),
    tests: revisions.all[commit]!.tests,
  });
  const draft = { recipe, base: await filesAt(0), last: await filesAt(last), units, report, names: tester.names };
  await writeWhole(out, (folder) => writeTaskFiles(folder, draft, context));
  return spent;
}

function requireFirstParents({ commits }: CommitHistory): void {
  if (commits.slice(1).some(({ parents }, before) => !parents.includes(before))) {
    throw new InputError('mining follows first parents, and takes a merge as one change. Leave out --all-commits.');
  }
}

function describeGraph(
  { edges, demoted, chores, flaky, pooledFiles }: Mined,
  units: MinedTask['units'],
  hashOf: (commit: number) => string,
): Omit<MiningReport, 'format' | 'base' | 'last' | 'model' | 'warnings'> {
  return {
    units: units.map(({ id, commit, folded, requirement, needs, tests, guards }) => ({
      id,
      commit: hashOf(commit),
      folded: folded.map(hashOf),
      requirementFrom: requirement.source,
      needs,
      tests,
      guards: guards.length,
    })),
    edges: units.flatMap(({ id }, unit) =>
      edges.needsOf(unit).map((need) => ({ from: units[need]!.id, to: id, evidence: edges.evidence(need, unit) })),
    ),
    layers: edges.countLayers(),
    demoted: demoted.map(hashOf),
    chores: chores.map(hashOf),
    flaky,
    pooledFiles,
  };
}
