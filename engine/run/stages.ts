import { Graph, needsByPosition } from '../../dags/graph.js';
import { InputError } from '../../dags/input-error.js';
import { isParallelLoop, roundLimit } from '../../dags/loops.js';
import type { Task } from '../../tasks/task.js';
import type { TrialSettings } from '../../traces/settings.js';
import type { RunOptions } from '../options/run-options.js';

/** For a staged task, which the error names as `place`. */
export function checkStagesFit(place: string, { loop }: RunOptions): void {
  if (isParallelLoop(loop))
    throw new InputError(
      `${place}: its requirements come in stages, one round after another. Leave out --loop ${loop}.`,
    );
}

/** By default a staged task has a round for each stage, and as many to spare as any other task. */
export function stagedSettings(task: Task, options: RunOptions, warn: (text: string) => void): Partial<TrialSettings> {
  if (!task.staged) return {};
  checkStagesFit(task.folder, options);
  const stages = new Graph(needsByPosition(task.units)).layers.length;
  const rounds = options.hasDefaultRounds ? options.rounds + stages - 1 : options.rounds;
  const limit = roundLimit({ loop: options.loop, rounds });
  if (limit > 0 && limit < stages)
    warn(`${task.id} has ${stages} stages, each shown in a round of its own, so the agent will see at most ${limit}.`);
  return { rounds };
}
