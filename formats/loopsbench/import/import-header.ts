import { requirementsOf } from '../../../agents/workspace-contract.js';
import type { Task } from '../../../tasks/task.js';
import { FORMAT, type EventOf } from '../../../traces/events.js';
import { trialSettings, type TrialSettings } from '../../../traces/settings.js';
import { errorOf, stopOf, tokensOf } from './ending.js';
import { agentNamed, DEFAULT_ROUNDS, modelNamed } from '../names.js';
import type { Output, OutputTrial } from './output-folder.js';
import type { SuiteRuns } from './suite-runs.js';
import type { TrialFiles } from './trial-folder.js';

const DEFAULT_AGENT_TIME_MS = 1_800_000;

/** All that is known of one trial. */
export interface Source extends OutputTrial, TrialFiles {
  run: Output;
  /** `null` without `--tasks`. */
  spec: Task | null;
  /** `null` where the units cannot be scored. */
  suite: SuiteRuns | null;
}

export function headerOf(source: Source): EventOf<'started'> {
  const { task: id, attempt, name, row, run, spec } = source;
  const units = (spec?.units ?? []).map(({ id, slug, title, needs, tested }) => ({ id, slug, title, needs, tested }));
  const { category = null, tags = [] } = spec ?? {};
  return {
    type: 'started',
    format: FORMAT,
    task: { id, format: 'loopsbench', stored: null, digest: null, category, tags, units },
    attempt,
    settings: settingsOf(source),
    unclaimed: spec ? requirementsOf(spec).length : 0,
    imported: {
      trial: name,
      failureMode: row?.failure_mode ?? 'unset',
      ...tokensOf(row, run.agent),
      unknown: unknownOf(source),
    },
  };
}

function settingsOf({ run, rounds }: Source): TrialSettings {
  const limit = run.rounds ?? DEFAULT_ROUNDS;
  const firstRoundMs = rounds?.[0]?.limitMs;
  return trialSettings.parse({
    agent: run.agent ? (agentNamed(run.agent) ?? run.agent) : 'unknown',
    model: run.model && run.agent !== 'oracle' ? modelNamed(run.model) : null,
    loop: 'ralph',
    rounds: limit,
    agentTimeMs: firstRoundMs ? firstRoundMs * (limit || 1) : DEFAULT_AGENT_TIME_MS,
    roundTimeMs: null,
    sharesTime: true,
    pollMs: 15_000,
    recheck: 0,
    sandbox: 'docker',
    mounts: [],
    env: [],
  });
}

function unknownOf({ row, run, spec, suite, rounds, observations, plan }: Source): string[] {
  const needs: [known: unknown, names: string[]][] = [
    // LoopsBench tests no commit and no round's end, and keeps no count of calls or compactions.
    [false, ['settledRegressionRate', 'skippedSnapshots', 'contextRounds', 'toolCalls', 'protectedChanges']],
    [suite, ['units', 'testsPassed', 'tests', 'testPassRate', 'unitPassRate', 'endStatePassRate']],
    [suite && observations, ['regressions', 'regressionRate', 'regressionEvents', 'obligations', 'checkpoints']],
    [suite && rounds?.length === 1, ['depth', 'firstRound']],
    [spec && plan, ['plan']],
    [rounds, ['rounds']],
    [row?.agent_started_at && row.agent_ended_at, ['agentTimeMs']],
    [row && (errorOf(row, rounds) ?? stopOf(row, rounds, run.rounds)), ['stop']],
    [run.agent && rounds?.[0]?.limitMs, ['settings']],
  ];
  return needs.flatMap(([known, names]) => (known ? [] : names));
}
