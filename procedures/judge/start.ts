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
import type { RunFolder } from '../../traces/run-folder.js';
import { blankTask, startProcedure } from '../../engine/procedure/procedure.js';
import type { JudgeOptions } from './options.js';

const COMMAND_TIMEOUT_MS = 120_000;

/** Makes the run folder of a judging. It stores the project and the criteria, so neither is read again. */
export async function startJudging(path: string, options: JudgeOptions): Promise<RunFolder> {
  const { criteria: file, labels: labelsFile, setup = null, repeat = 1, model, ...rest } = options;
  const project = await realpath(path).catch(explainFileError(path));
  if (!(await stat(project)).isDirectory()) throw new InputError(`${path}: not a folder. Name the project's folder.`);
  const criteria = await readCriteria(file, project);
  const metrics = criteria.map(({ metric }) => metric);
  const labels = labelsFile === undefined ? [] : await readLabels(labelsFile, metrics);
  const keyFault = model && missingKey(providerOf(model), process.env);
  if (keyFault) throw new InputError(`--model: ${keyFault}`);

  // Without isolation, one criterion's `pkill` or port would reach another's program.
  const lanes = options.sandbox === 'local' ? 1 : (options.concurrency ?? Math.min(4, availableParallelism()));
  const testTimeoutMs = options.testTimeout ?? COMMAND_TIMEOUT_MS;
  return startProcedure({
    name: 'judge',
    task: { ...blankTask(project, basename(project)), base: project, setup, testTimeoutMs },
    options: { ...rest, model, sandbox: options.sandbox ?? 'auto', concurrency: lanes },
    header: async (run) => ({
      judging: {
        lanes,
        project,
        criteria: criteria.map(({ metric, type }, index) => ({ metric, type, label: labels[index] ?? null })),
        plan: await run.store.blobs.putJson(criteria),
        fixtures: await storeFixtures(file, project, run),
        repeat,
      },
    }),
  });
}

/** Criteria in another `evaluation/` than the project's bring that folder with them. */
async function storeFixtures(criteria: string, project: string, { store }: RunFolder): Promise<string | null> {
  const beside = dirname(resolve(criteria));
  const folder = await realpath(beside);
  if (basename(beside) !== EVALUATION || folder === join(project, EVALUATION)) return null;
  return store.trees.save(treeOf([[EVALUATION, await new Directory(folder, store.blobs).scan(isGitPath)]]));
}
