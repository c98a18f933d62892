import { compact, counted, dollars, oneLine, percent } from '../../engine/text.js';
import type { TrialMetrics } from '../../traces/results/trial-metrics.js';
import type { Usage } from '../../traces/results/usage.js';
import type { PlanFault } from '../../traces/results/work-metrics.js';

/** A trial's figures, each with its label. One that is unknown has no row. */
export function figuresOf(metrics: TrialMetrics & PlanFault): string[][] {
  const { unitPassRate, endStatePassRate, testsPassed, tests, firstRound, settledRegressionRate, plan } = metrics;
  const { gainRate, planFault } = metrics;
  const rows = {
    'Units done':
      unitPassRate !== null && `${percent(unitPassRate)} (${percent(endStatePassRate)} with the gate ignored)`,
    'Tests passing': tests !== null && `${testsPassed} of ${tests} released (${percent(metrics.testPassRate)})`,
    'Gain rate': gainRate !== null && `${percent(gainRate)} of the tests that failed at the start now pass`,
    'After round 1':
      firstRound &&
      `${firstRound.resolved ? 'resolved' : 'unresolved'}, ${percent(firstRound.testPassRate)} of released tests, ${percent(metrics.depth)} of the graph's depth done by then`,
    'Regression rate': settledRegressionRate !== null && `${percent(settledRegressionRate)} over settled checkpoints`,
    Plan:
      plan &&
      `edge F1 ${plan.edgeF1.toFixed(2)} (precision ${plan.edgePrecision.toFixed(2)}, recall ${plan.edgeRecall.toFixed(2)}); a plain chain scores ${plan.chainF1.toFixed(2)}${plan.graphShown ? '; the graph was shown' : ''}`,
    'Malformed plan': planFault && oneLine(planFault, 200),
    'False claims': Boolean(metrics.falseClaims) && `${metrics.falseClaims}, claimed while failing`,
    Model: usageLine(metrics.usage),
  };
  return Object.entries(rows).flatMap(([label, figure]) => (figure ? [[label, figure]] : []));
}

/** `null` if nothing is known of it. */
export function usageLine({ steps, inputTokens, outputTokens, cachedTokens, cost }: Usage): string | null {
  if (steps === 0) return 'no call went through the gateway, cost unknown';
  if (inputTokens === null || outputTokens === null) return null;
  return [
    ...(steps === null ? [] : [counted(steps, 'call')]),
    `${compact(inputTokens)} tokens in${cachedTokens === null ? '' : ` (${compact(cachedTokens)} cached)`}`,
    `${compact(outputTokens)} out`,
    cost === null ? 'cost unknown' : dollars(cost),
  ].join(', ');
}
