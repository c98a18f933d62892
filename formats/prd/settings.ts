import type { RunRequest } from '../../activities/format.js';
import { InputError } from '../../dags/input-error.js';
import type { Task } from '../../tasks/task.js';
import type { TrialSettings } from '../../traces/settings.js';
import { needsModel } from './grading/judge.js';
import { GOLD, PRD_ROUNDS } from './task/layout.js';
import { isPlainLoop } from '../../dags/loops.js';

/** A PRD task has a protocol of its own. Its rounds share the time, so that developing leaves some for debugging. */
export function prdSettings(task: Task, { options, defaults, agent, warn }: RunRequest): Partial<TrialSettings> {
  const { loop, ratchet, feedback = [], replay, rounds, roundTime } = options;
  const misfits = {
    [`--loop ${loop}`]: !isPlainLoop(loop),
    '--ratchet': ratchet,
    '--feedback': feedback.length > 0,
    '--replay': replay !== undefined,
    '--rounds': rounds === 0 || rounds > defaults.rounds,
    '--poll': ![0, defaults.poll].includes(options.poll),
    '--recheck': options.recheck > defaults.recheck,
  };
  const flag = Object.keys(misfits).find((name) => misfits[name]);
  if (flag)
    throw new InputError(
      `${task.folder}: a PRD task is a develop round and a debug round, each judged once at its end. Leave out ${flag}.`,
    );
  if (agent === 'oracle' && !task.goldFolder)
    throw new InputError(`${task.folder}: it has no gold. Put a solution's files in ${GOLD}/, as in ${GOLD}/src/.`);
  const { criteria } = task.prd!;
  const unjudged = options.judgeModel === undefined ? criteria.filter(needsModel).length : 0;
  if (unjudged > 0)
    warn(
      `${task.id}: no rule can pass ${unjudged} of its ${criteria.length} criteria. Without --judge-model they stay unjudged.`,
    );
  return { rounds: Math.min(rounds, PRD_ROUNDS), sharesTime: roundTime === undefined, pollMs: 0, recheck: 0 };
}
