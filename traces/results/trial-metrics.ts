import { isParallelLoop } from '../../dags/loops.js';
import { share } from '../../dags/ledger.js';
import type { PatchLikeness } from '../../dags/patch-likeness.js';
import { falseClaims } from './claim-metrics.js';
import { gainOf, type Gain } from './gain.js';
import type { Checkpoint, Lineage } from '../state/line.js';
import type { TrialRecord } from '../record.js';
import { countEach, toolUseOf, type GaveUp, type ToolUse } from '../tool-use.js';
import { usageByModel, usageOf, type Usage } from './usage.js';
import {
  authoredTestScores,
  branchSwitches,
  patchScores,
  planScores,
  type AuthoredTests,
  type TrialPlanScores,
} from './work-metrics.js';

/** docs/results/metrics.md defines each. A value that is undefined is `null`, never 0. */
export interface TrialMetrics extends Gain {
  checkpoints: number | null;
  skippedSnapshots: number | null;
  rounds: number | null;
  contextRounds: number | null;
  rollbacks: number;
  agentTimeMs: number | null;
  usage: Usage;
  /** By the model that answered. */
  usageByModel: Record<string, Usage>;
  /** Pawl's own model calls, for feedback or judging; `null` if it made none. */
  graderUsage: Usage | null;
  toolCalls: number | null;
  /** `null` if the agent has no stream. */
  toolUse: ToolUse | null;
  gaveUp: GaveUp | null;
  testsPassed: number | null;
  tests: number | null;
  testPassRate: number | null;
  unitPassRate: number | null;
  endStatePassRate: number | null;
  depth: number | null;
  obligations: number | null;
  regressionRate: number | null;
  settledRegressionRate: number | null;
  regressionEvents: number | null;
  firstRound: { resolved: boolean; testPassRate: number | null } | null;
  falseClaims: number | null;
  branchSwitchRate: number | null;
  plan: TrialPlanScores | null;
  patch: PatchLikeness | null;
  authoredTests: AuthoredTests | null;
  /** Only for a Harbor task. */
  rewards?: Record<string, number>;
}

export function trialMetrics(record: TrialRecord): TrialMetrics {
  const metrics = measure(record);
  if (!record.header.imported) return metrics;
  const { unknown, inputTokens, outputTokens } = record.header.imported;
  const blanks = unknown.filter((name) => Object.hasOwn(metrics, name)).map((name) => [name, null] as const);
  const usage = { steps: null, inputTokens, outputTokens, cachedTokens: null, cost: null };
  return { ...metrics, ...Object.fromEntries(blanks), usage };
}

function measure(record: TrialRecord): TrialMetrics {
  const { header, line, standing } = record;
  const { ledger, head } = line;
  const { units } = header.task;
  const { passed, total } = ledger.tests;
  // Under `dynamic`, round 1 only plans, or builds one unit of many. A fork's may come after others.
  const first = isParallelLoop(header.settings.loop) || header.fork?.rounds ? undefined : record.roundScores[0];
  const testedUnits = units.filter((unit) => unit.tested).length;
  const done = ledger.frontier.held().length;
  const sealedPassing = passingSealedUnits(record);
  const rewards = record.format.rewards?.(record);
  const hasStream = record.sessions.size + record.toolCalls > 0;
  return {
    checkpoints: line.checkpoints.length,
    skippedSnapshots: record.snapshots.skipped,
    rounds: standing.rounds,
    contextRounds: standing.rounds + record.compactions,
    rollbacks: record.rollbacks,
    agentTimeMs: standing.agentMs,
    usage: usageOf(record.calls),
    usageByModel: usageByModel(record.calls),
    graderUsage: record.graderCalls.length > 0 ? usageOf(record.graderCalls) : null,
    toolCalls: hasStream ? record.toolCalls : null,
    toolUse: hasStream ? toolUseOf(record.toolTally) : null,
    gaveUp: header.imported ? null : countEach(record.gaveUp),
    testsPassed: passed,
    tests: total,
    testPassRate: share(passed, total),
    ...gainOf(record),
    unitPassRate: head ? share(done, testedUnits) : null,
    endStatePassRate: sealedPassing === null ? null : share(done + sealedPassing, testedUnits),
    depth: first?.depth ?? null,
    obligations: ledger.obligations,
    regressionRate: ledger.regressionRate,
    settledRegressionRate: settledLine(record).ledger.regressionRate,
    regressionEvents: new Set(ledger.regressions.map((regression) => regression.brokeAt)).size,
    firstRound: first ? { resolved: first.resolved, testPassRate: first.testPassRate } : null,
    falseClaims: header.imported ? null : falseClaims(record),
    branchSwitchRate: branchSwitches(record),
    plan: planScores(record),
    patch: patchScores(record),
    authoredTests: authoredTestScores(record),
    ...(rewards && { rewards }),
  };
}

/** A checkpoint can become settled after it was folded, so this takes a fold of its own. */
function settledLine({ line }: TrialRecord): Lineage {
  const isSettled = ({ settled }: Checkpoint): boolean => settled;
  return line.checkpoints.every(isSettled) ? line : line.to(line.head!, isSettled);
}

/** `null` until the sealed units have been run. */
function passingSealedUnits({ line: { ledger }, endState }: TrialRecord): number | null {
  if (ledger.frontier.sealed().length === 0) return 0;
  return endState && [...endState].filter(([unit, report]) => ledger.passes(unit, report)).length;
}
