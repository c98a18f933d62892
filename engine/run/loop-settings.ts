import { isParallelLoop } from '../../dags/loops.js';
import { providerOf } from '../../agents/model-api.js';
import { InputError } from '../../dags/input-error.js';
import { missingKey } from '../../sandbox/gateway/upstreams.js';
import type { Task } from '../../tasks/task.js';
import type { TrialSettings } from '../../traces/settings.js';
import { isFleet, type RunOptions } from '../options/run-options.js';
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

export function checkFeedbackFits(task: Pick<Task, 'folder' | 'gold'>, { feedback }: LoopSettings): void {
  if (feedback.includes('expert') && task.gold.size === 0)
    throw new InputError(`${task.folder}: expert feedback needs gold patches. Add gold/<unit>.diff, or use novice.`);
}
