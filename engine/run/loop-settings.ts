import { isParallelLoop } from '../../dags/loops.js';
import { providerOf } from '../../agents/model-api.js';
import { InputError } from '../../dags/input-error.js';
import type { Task } from '../../tasks/task.js';
import type { TrialSettings } from '../../traces/settings.js';
import type { RunOptions } from '../options/run-options.js';
import { requireKey } from './require-key.js';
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
  if (verbal) requireKey(providerOf(feedbackModel!), options, '--feedback-model');
  const workers = isParallelLoop(loop) ? (options.workers ?? DEFAULT_WORKERS) : 1;
  return { loop, workers, route, ratchet, feedback, feedbackModel: verbal && feedbackModel };
}

export async function checkJudgeModel(options: RunOptions, prices: TrialSettings['prices']): Promise<void> {
  const { judgeModel, maxRunCost } = options;
  if (judgeModel === undefined) return;
  const [flag, provider] = ['--judge-model', providerOf(judgeModel)];
  requireKey(provider, options, flag);
  if (maxRunCost !== undefined) await requirePrice({ flag, model: judgeModel, provider }, prices, options);
}

export function checkFeedbackFits(task: Pick<Task, 'folder' | 'gold'>, { feedback }: LoopSettings): void {
  if (feedback.includes('expert') && task.gold.size === 0)
    throw new InputError(`${task.folder}: expert feedback needs gold patches. Add gold/<unit>.diff, or use novice.`);
}
