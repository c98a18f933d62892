import { basename } from 'node:path';
import { providerOf } from '../../agents/model-api.js';
import { InputError } from '../../dags/input-error.js';
import { missingKey } from '../../sandbox/gateway/upstreams.js';
import { mostImported } from './repository/imports.js';
import { sampleOf } from './repository/sample.js';
import { staticGuidance } from './repository/static.js';
import { readWorkTree } from './repository/work-tree.js';
import { text, yesOrNo } from '../../tasks/yaml-schema.js';
import type { RunFolder } from '../../traces/run-folder.js';
import { SETTINGS, wholeNumber } from '../../engine/options/run-options.js';
import { settingsInFlags } from '../../engine/options/settings.js';
import { blankTask, startProcedure } from '../../engine/procedure/procedure.js';
import { checkOut, checkTarget } from './target.js';

const { model, maxRunCost, prices, out } = SETTINGS;
const FOR_A_MODEL = { iterations: wholeNumber(1, 20), probes: wholeNumber(1, 30), concurrency: wholeNumber(1, 64) };
const TUNE_SETTINGS = { ...FOR_A_MODEL, model, maxRunCost, prices, out, write: text, force: yesOrNo };

/** Checks all that could go wrong without a model, reads the repository once, and makes the run folder. */
export async function startTuning(path: string, flags: Record<string, unknown>): Promise<RunFolder> {
  const given = settingsInFlags(TUNE_SETTINGS, flags);
  const { iterations = 5, probes = 10, concurrency: lanes = 4, write: target, force = false, ...options } = given;
  const idle = Object.keys(FOR_A_MODEL).find((flag) => flag in given);
  if (idle && !options.model) throw new InputError(`--${idle}: without a model there are no probes. Add --model.`);
  if (force && !target) throw new InputError('--force: there is no file to replace. Add --write FILE.');
  const write = target ? checkTarget(target, force) : null;
  if (options.out) checkOut(options.out);
  const keyFault = options.model && missingKey(providerOf(options.model), process.env);
  if (keyFault) throw new InputError(keyFault);

  const tree = await readWorkTree(path);
  const imported = await mostImported(tree);
  const start = await staticGuidance(tree, imported);
  const run = await startProcedure({
    name: 'tune',
    task: blankTask(tree.root, basename(tree.root)),
    // Nothing is ever run in it, and it is the one that needs nothing installed.
    options: { ...options, sandbox: 'local', concurrency: lanes },
    header: async ({ store }) => ({
      tuning: {
        ...{ lanes, repository: tree.root, iterations: options.model ? iterations : 0, probes, start, write },
        sample: await store.blobs.putJson(sampleOf(tree, imported)),
      },
    }),
  });
  if (!options.model) await endAtOnce(run);
  return run;
}

/** With nothing to play, no Temporal server need start. */
async function endAtOnce(run: RunFolder): Promise<void> {
  const trial = run.trials()[0]!;
  await run.trace(trial).append(1, [{ type: 'ended', stop: 'finished' }]);
  await run.writeJson(`${trial}/result.json`, { stop: 'finished' });
}
