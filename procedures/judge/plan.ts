import { realpath, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { providerOf } from '../../agents/model-api.js';
import { InputError } from '../../dags/input-error.js';
import { missingKey } from '../../sandbox/gateway/upstreams.js';
import { Directory } from '../../store/directory.js';
import { treeOf } from '../../store/tree.js';
import { explainFileError } from '../../tasks/file-error.js';
import { EVALUATION } from '../../formats/prd/task/layout.js';
import { readCriteria } from '../../formats/prd/task/criteria.js';
import { readLabels } from '../../formats/prd/task/labels.js';
import { isGitPath } from '../../tasks/stored.js';
import { blankTask } from '../../tasks/blank-task.js';
import type { ProcedurePlan } from '../../activities/procedure.js';
import type { Store } from '../../store/store.js';
import { SANDBOXES } from '../../sandbox/providers.js';

const COMMAND_TIMEOUT_MS = 120_000;

export interface JudgeOptions {
  project: string;
  /** The paths of the criteria, and of their known scores. */
  criteria: string;
  labels?: string;
  setup?: string;
  repeat?: number;
  model?: string;
  sandbox?: string;
  concurrency?: number;
  testTimeout?: number;
}

/** The project and the criteria are stored, so neither is read again. */
export async function planJudging(options: JudgeOptions): Promise<ProcedurePlan> {
  const { project: path, criteria: file, labels: labelsFile, setup = null, repeat = 1, model } = options;
  const project = await realpath(path).catch(explainFileError(path));
  if (!(await stat(project)).isDirectory()) throw new InputError(`${path}: not a folder. Name the project's folder.`);
  const criteria = await readCriteria(file, project);
  const metrics = criteria.map(({ metric }) => metric);
  const labels = labelsFile === undefined ? [] : await readLabels(labelsFile, metrics);
  const keyFault = model && missingKey(providerOf(model), process.env);
  if (keyFault) throw new InputError(`--model: ${keyFault}`);

  // Without isolation, one criterion's `pkill` or port would reach another's program.
  const isShared = SANDBOXES.some(({ name, isolates }) => name === options.sandbox && !isolates);
  const lanes = isShared ? 1 : (options.concurrency ?? Math.min(4, availableParallelism()));
  const testTimeoutMs = options.testTimeout ?? COMMAND_TIMEOUT_MS;
  return {
    task: { ...blankTask(project, basename(project)), base: project, setup, testTimeoutMs },
    lanes,
    header: async (store) => ({
      judging: {
        lanes,
        project,
        criteria: criteria.map(({ metric, type }, index) => ({ metric, type, label: labels[index] ?? null })),
        plan: await store.blobs.putJson(criteria),
        fixtures: await storeFixtures(file, project, store),
        repeat,
      },
    }),
  };
}

/** Criteria in another `evaluation/` than the project's bring that folder with them. */
async function storeFixtures(criteria: string, project: string, store: Store): Promise<string | null> {
  const beside = dirname(resolve(criteria));
  const folder = await realpath(beside);
  if (basename(beside) !== EVALUATION || folder === join(project, EVALUATION)) return null;
  return store.trees.save(treeOf([[EVALUATION, await new Directory(folder, store.blobs).scan(isGitPath)]]));
}
