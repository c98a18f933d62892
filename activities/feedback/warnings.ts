import { isParallelLoop } from '../../dags/loops.js';
import type { TaskSpec } from '../../tasks/task.js';
import type { TrialSettings } from '../../traces/settings.js';

/** One for each chosen tier that will tell the agent nothing. */
export function feedbackWarnings(
  { id, build, lint }: Pick<TaskSpec, 'id' | 'build' | 'lint'>,
  { feedback, loop }: Pick<TrialSettings, 'feedback' | 'loop'>,
): string[] {
  const reasons = {
    compile: build === null && 'the task has no `build` command',
    lint:
      lint === undefined
        ? 'the task has no `lint` command'
        : isParallelLoop(loop) && 'workers are not told of the linter',
  };
  return (['compile', 'lint'] as const).flatMap((tier) =>
    feedback.includes(tier) && reasons[tier] ? [`${id}: --feedback ${tier} will tell nothing: ${reasons[tier]}.`] : [],
  );
}
