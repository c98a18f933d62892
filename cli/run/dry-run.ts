import prettyMs from 'pretty-ms';
import type { ExperimentDryRun } from '../../engine/experiment/dry-run.js';
import type { Bill, DryRun } from '../../engine/run/dry-run.js';
import { counted, dollars, oneLine } from '../../engine/text.js';
import { table } from '../terminal/text.js';

export function dryRunLines(forecast: DryRun, concurrency: number): string[] {
  const { trials, tasks, unreadable } = forecast;
  const rows = tasks.map((task) => [
    oneLine(task.task),
    task.format,
    task.sandbox,
    `${task.testedUnits}/${task.units}`,
    agentTime(task.most.agentTimeMs),
  ]);
  return [
    ...table([
      ['Task', 'Format', 'Sandbox', 'Tested units', 'Agent time'],
      ...rows,
      ...unreadable.map(({ id }) => [oneLine(id), 'unreadable']),
    ]),
    '',
    ...problemLines(forecast.problems),
    ...totalLines(forecast, Math.min(concurrency, trials)),
  ];
}

export function experimentDryRunLines(forecast: ExperimentDryRun, concurrency: number): string[] {
  const rows = forecast.cells.map(({ cell, trials, most }) => [
    cell,
    String(trials),
    agentTime(most.agentTimeMs),
    most.cost === null ? 'any' : dollars(most.cost),
  ]);
  // Cells run one after another, so only one's trials run side by side.
  const lanes = Math.min(concurrency, forecast.cells[0]!.trials);
  return [
    ...table([['Cell', 'Trials', 'Agent time', 'Cost'], ...rows]),
    '',
    ...problemLines(forecast.cells.flatMap(({ problems }) => problems)),
    ...totalLines(forecast, lanes),
  ];
}

function problemLines(problems: DryRun['problems']): string[] {
  const lines = new Set(
    problems.map(({ task, message }) => `  ${oneLine(task === null ? message : `${task}: ${message}`, 500)}`),
  );
  return lines.size > 0 ? ['These would fail:', ...lines, ''] : [];
}

function totalLines({ trials, most, estimate }: Pick<DryRun, 'trials' | 'most' | 'estimate'>, lanes: number): string[] {
  const spread = ({ agentTimeMs }: Bill): string =>
    `${agentTime(agentTimeMs)} of agent time${lanes > 1 && agentTimeMs !== null ? ` (${agentTime(agentTimeMs / lanes)} at ${lanes} at a time)` : ''}`;
  return [
    `${counted(trials, 'trial')} would run. At most: ${spread(most)}, and ${most.cost === null ? 'any cost: set --max-trial-cost or --max-run-cost' : dollars(most.cost)}.`,
    estimate
      ? `Likely, from ${estimate.from}, which had ${estimate.tasksSeen} of these tasks: ${spread(estimate)}, and ${estimate.cost === null ? 'an unknown cost' : dollars(estimate.cost)}.`
      : 'For an estimate, name an earlier run with scored trials: --estimate-from RUN.',
  ];
}

function agentTime(ms: number | null): string {
  return ms === null ? 'an unknown amount' : prettyMs(ms, { unitCount: 2 });
}
