import { basename } from 'node:path';
import type { ProcedurePlan } from '../../activities/procedure.js';
import { providerOf } from '../../agents/model-api.js';
import { InputError } from '../../dags/input-error.js';
import { missingKey } from '../../sandbox/gateway/upstreams.js';
import { blankTask } from '../../tasks/blank-task.js';
import { mostImported } from './repository/imports.js';
import { sampleOf } from './repository/sample.js';
import { staticGuidance } from './repository/static.js';
import { readWorkTree } from './repository/work-tree.js';
import { checkOutFolder, checkTarget } from './target.js';

export interface TuneOptions {
  repository: string;
  model?: string;
  iterations?: number;
  probes?: number;
  concurrency?: number;
  write?: string;
  force?: boolean;
  out?: string;
}

/** Checks all that could go wrong without a model, and reads the repository once. */
export async function planTuning(options: TuneOptions): Promise<ProcedurePlan> {
  const { repository, model, iterations = 5, probes = 10, concurrency: lanes = 4, force = false } = options;
  const idle = (['iterations', 'probes', 'concurrency'] as const).find((name) => options[name] !== undefined);
  if (idle && !model) throw new InputError(`--${idle}: without a model there are no probes. Add --model.`);
  if (force && !options.write) throw new InputError('--force: there is no file to replace. Add --write FILE.');
  const write = options.write ? checkTarget(options.write, force) : null;
  if (options.out) checkOutFolder(options.out);
  const keyFault = model && missingKey(providerOf(model), process.env);
  if (keyFault) throw new InputError(keyFault);

  const tree = await readWorkTree(repository);
  const imported = await mostImported(tree);
  const start = await staticGuidance(tree, imported);
  const tuning = { lanes, repository: tree.root, iterations: model ? iterations : 0, probes, start, write };
  return {
    task: blankTask(tree.root, basename(tree.root)),
    lanes,
    // Tuning runs no command, and this sandbox needs nothing installed.
    sandbox: 'local',
    hasNoSteps: !model,
    header: async ({ blobs }) => ({ tuning: { ...tuning, sample: await blobs.putJson(sampleOf(tree, imported)) } }),
  };
}
