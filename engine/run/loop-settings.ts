import { isParallelLoop, isPlainLoop } from '../../dags/loops.js';
import { providerOf } from '../../agents/model-api.js';
import { InputError } from '../../dags/input-error.js';
import { missingKey } from '../../sandbox/gateway/upstreams.js';
import { GOLD, PRD_ROUNDS } from '../../formats/prd/task/layout.js';
import type { Task } from '../../tasks/task.js';
import type { TrialSettings } from '../../traces/settings.js';
import { DEFAULTS, isFleet, type RunOptions } from '../options/run-options.js';
import { requirePrice } from './require-price.js';

const DEFAULT_WORKERS = 4;

type LoopSettings = Pick<TrialSettings, 'loop' | 'workers' | 'route' | 'ratchet' | 'feedback' | 'feedbackModel'>;

/** A flag that would do nothing is refused, since its user would publish a result as if it had. */
export function loopSettings(options: RunOptions): LoopSettings {
  const { loop, route = 'plan', ratchet = false, feedback = [], feedbackModel } = options;
  const stray = (['workers', 'route'] as const).find((flag) => options[flag] !== undefined && !isParallelLoop(loop));
  if (stray) throw new InputError(`--${stray}: only the dynamic loop has it. Add --loop dynamic.`);
  const verbal = feedback.find((tier) => tier === 'novice' || tier === 'expert');
  if (verbal && feedbackModel === undefined)
    throw new InputError(`--feedback ${verbal}: a model writes it. Name one with --feedback-model.`);
  const keyFault =
    verbal && !options.dryRun && !isFleet(options) && missingKey(providerOf(feedbackModel!), process.env);
  if (keyFault) throw new InputError(`--feedback-model: ${keyFault}`);
  const workers = isParallelLoop(loop) ? (options.workers ?? DEFAULT_WORKERS) : 1;
  return { loop, workers, route, ratchet, feedback, feedbackModel: verbal && feedbackModel };
}

export async function checkJudgeModel(options: RunOptions, prices: TrialSettings['prices']): Promise<void> {
  const { judgeModel, dryRun, maxRunCost } = options;
  if (judgeModel === undefined) return;
  const keyFault = !dryRun && !isFleet(options) && missingKey(providerOf(judgeModel), process.env);
  if (keyFault) throw new InputError(`--judge-model: ${keyFault}`);
  if (maxRunCost !== undefined)
    await requirePrice({ flag: '--judge-model', model: judgeModel, provider: providerOf(judgeModel) }, prices, options);
}

/** A PRD task has a protocol of its own. Its rounds share the time, so that developing leaves some for debugging. */
export function prdSettings(task: Task, options: RunOptions, agent: string): Partial<TrialSettings> {
  const { loop, ratchet, feedback = [], replay, rounds, roundTime } = options;
  const misfits = {
    [`--loop ${loop}`]: !isPlainLoop(loop),
    '--ratchet': ratchet,
    '--feedback': feedback.length > 0,
    '--replay': replay !== undefined,
    '--rounds': rounds === 0 || rounds > DEFAULTS.rounds,
    '--poll': ![0, DEFAULTS.poll].includes(options.poll),
    '--recheck': options.recheck > DEFAULTS.recheck,
  };
  const flag = Object.keys(misfits).find((name) => misfits[name]);
  if (flag)
    throw new InputError(
      `${task.folder}: a PRD task is a develop round and a debug round, each judged once at its end. Leave out ${flag}.`,
    );
  if (agent === 'oracle' && !task.scaffold)
    throw new InputError(`${task.folder}: it has no gold. Put a solution's files in ${GOLD}/, as in ${GOLD}/src/.`);
  return { rounds: Math.min(rounds, PRD_ROUNDS), sharesTime: roundTime === undefined, pollMs: 0, recheck: 0 };
}

export function checkLoopFits(task: Task, { loop, ratchet, feedback }: LoopSettings): void {
  if (task.harbor && (ratchet || feedback.length > 0 || isParallelLoop(loop)))
    throw new InputError(
      `${task.folder}: a Harbor task's rounds are its own steps. Leave out --ratchet, --feedback and --loop dynamic.`,
    );
  if (feedback.includes('expert') && task.gold.size === 0)
    throw new InputError(`${task.folder}: expert feedback needs gold patches. Add gold/<unit>.diff, or use novice.`);
}
