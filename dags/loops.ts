/** The loops that a user can choose. A replay is chosen by naming a recorded run. */
export const LOOPS = ['single', 'ralph', 'goal', 'dynamic'] as const;
export type Loop = (typeof LOOPS)[number];

/** What sets a loop apart from a fresh agent each round, who is told what is still unclaimed. */
interface LoopTraits {
  /** It ends after one round, whatever `--rounds` says. */
  hasOneRound?: true;
  /** Each round carries the agent's session on, and restates its goal. */
  hasGoal?: true;
  /** Agents work side by side, each on one unit, and their work is merged. */
  isParallel?: true;
  /** Each round begins from a recorded run's code and feedback, so no answer is fed forward. */
  isReplay?: true;
}

/** Code asks this table about a loop, and never tests a loop's name. */
export const LOOP_TRAITS: Record<Loop | 'replay', LoopTraits> = {
  single: { hasOneRound: true },
  ralph: {},
  goal: { hasGoal: true },
  dynamic: { isParallel: true },
  replay: { isReplay: true },
};

/** Whether it gives a fresh agent the whole task in each round, as the paper's protocol does. */
export function isPlainLoop(loop: Loop | 'replay'): boolean {
  const { hasGoal, isParallel, isReplay } = LOOP_TRAITS[loop];
  return !hasGoal && !isParallel && !isReplay;
}

/** It takes what a user wrote, which may name no loop at all. */
export function isParallelLoop(name: unknown): boolean {
  return LOOPS.some((loop) => loop === name && LOOP_TRAITS[loop].isParallel);
}

/** The most rounds that a trial may have. 0 is no limit. */
export function roundLimit({ loop, rounds }: { loop: Loop; rounds: number }): number {
  return LOOP_TRAITS[loop].hasOneRound ? 1 : rounds;
}
