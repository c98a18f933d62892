import { groupBy } from '../../dags/collections.js';
import { feedbackLabel, loopLabel } from '../results/trial-profile.js';
import { mainGains, mixOf, type Difference } from './differences.js';
import type { LoadedRun } from './loaded-run.js';
import { withHolm } from './paired-test.js';
import { guidanceLabel } from './words.js';

/** Levels are read from the runs, so that any runs which fill a matrix will do, whoever started them. */
const LEVELS = {
  agent: ({ trials: [trial] }) => trial?.agent ?? '',
  model: ({ trials: [trial] }) => trial?.model ?? 'default',
  loop: ({ trials: [trial] }) => (trial ? loopLabel(trial) : ''),
  feedback: ({ trials: [trial] }) => feedbackLabel(trial?.feedback ?? []),
  guidance: ({ guidance }) => guidanceLabel(guidance),
} satisfies Record<string, (run: LoadedRun) => string>;
type Factor = keyof typeof LEVELS;

/** Level `b` of a factor less level `a`, averaged over all the levels of the other factors. */
export interface Effect extends Difference {
  factor: Factor;
  /** How many runs each level has. */
  runs: number;
}

/** There are none unless two or more factors vary, and each combination of their levels has exactly one run. */
export function mainEffects(runs: readonly LoadedRun[]): Effect[] {
  const factors = varyingFactors(runs);
  const cells = factors.reduce((product, factor) => product * combinations(runs, [factor]), 1);
  if (factors.length < 2 || cells !== runs.length || combinations(runs, factors) !== cells) return [];
  const effects = factors.flatMap((factor) => {
    const others = factors.filter((other) => other !== factor);
    const matched = (group: readonly LoadedRun[]): LoadedRun[] =>
      group.toSorted((one, other) => keyOf(one, others).localeCompare(keyOf(other, others)));
    const levels = [...groupBy(runs, LEVELS[factor])];
    return levels.flatMap(([a, before], index) =>
      levels.slice(index + 1).flatMap(([b, after]) => {
        const mixed = mixOf(matched(before), matched(after));
        return mainGains(before, after).map((gain) => ({ factor, a, b, runs: after.length, ...gain, mixed }));
      }),
    );
  });
  return withHolm(effects);
}

/** Each agent's own model is part of that agent. Any other setting must be crossed, or its effect would pass for another's. */
function varyingFactors(runs: readonly LoadedRun[]): Factor[] {
  const ownModels = combinations(runs, ['agent', 'model']) === combinations(runs, ['agent']);
  const varying = (Object.keys(LEVELS) as Factor[]).filter((factor) => combinations(runs, [factor]) > 1);
  return varying.filter((factor) => factor !== 'model' || !ownModels);
}

function combinations(runs: readonly LoadedRun[], factors: Factor[]): number {
  return new Set(runs.map((run) => keyOf(run, factors))).size;
}

function keyOf(run: LoadedRun, factors: Factor[]): string {
  return JSON.stringify(factors.map((factor) => LEVELS[factor](run)));
}
