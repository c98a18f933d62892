import type { TaskFormat } from '../../activities/format.js';
import { InputError } from '../../dags/input-error.js';
import { isParallelLoop } from '../../dags/loops.js';
import { foresee } from './foresee.js';
import { rewarded, trialRewards } from './rewards.js';

/** Harbor's format. Each step of a task is a unit and a round. */
export const harbor: TaskFormat = {
  name: 'harbor',
  mainFiles: ['task.toml'],
  read: async (folder, mainFile) => (await import('./task/task.js')).readHarborTask(folder, mainFile),
  isNested: true,
  testsInPlace: true,
  events: [rewarded],
  rewards: trialRewards,
  foresee,
  settings(
    { id, folder },
    { options: { ratchet, feedback = [], loop, showGraph, testerNetwork, testerAllowHost }, warn },
  ) {
    if (showGraph) throw new InputError(`${folder}: a Harbor task shows one step at a time. Leave out --show-graph.`);
    if (testerNetwork === 'open' || testerAllowHost)
      warn(`${id}: a Harbor task gives its tests their network, so the tester's flags only add hosts to an allowlist.`);
    if (!ratchet && feedback.length === 0 && !isParallelLoop(loop)) return {};
    throw new InputError(
      `${folder}: a Harbor task's rounds are its own steps. Leave out --ratchet, --feedback and --loop dynamic.`,
    );
  },
  open: async (context) => (await import('./trial/hooks.js')).harborHooks(context),
};
