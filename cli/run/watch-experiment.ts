import { finishExperiment } from '../../engine/experiment/finish.js';
import type { Experiment } from '../../engine/experiment/folder.js';
import { resumeLine, shortPath } from '../../engine/paths.js';
import type { Finish } from '../../engine/run/finish-run.js';
import { BUILT_IN } from '../../engine/run/parts.js';
import { oneLine } from '../../engine/text.js';
import { printComparison } from '../compare/show.js';
import { leaveReport } from '../report/leave.js';
import { note, warn } from '../terminal/print.js';
import { closingNote, exitCodeOf } from './ending.js';
import { withLiveView, type WatchOptions } from './watch.js';

/** Finishes an experiment while showing its progress, then prints its comparison. The worst cell sets the exit code. */
export async function watchExperiment(experiment: Experiment, { json, ...options }: WatchOptions): Promise<void> {
  const { path, cells } = experiment;
  const resume = resumeLine(path);
  let advice: string | null = null;
  let exitCode = 0;
  const onCellStart = (index: number): void => note(`Cell ${index + 1} of ${cells.length}: ${cells[index]}`);
  const onCellEnd = (finish: Finish, failUnder: number | null): void => {
    for (const { task, error } of finish.result.trials) if (error) warn(`${task}: ${oneLine(error, 300)}`);
    advice = closingNote(finish, resume, options.detach) ?? advice;
    exitCode = Math.max(exitCode, exitCodeOf(finish, failUnder, options.detach));
  };
  const comparison = await withLiveView(resume, (live) =>
    finishExperiment(experiment, BUILT_IN, { ...options, ...live, onCellStart, onCellEnd }),
  );
  printComparison(comparison, json ? 'json' : 'text');
  warn(`Experiment folder: ${shortPath(path)}`);
  await leaveReport(path);
  if (advice) note(advice);
  process.exitCode = exitCode;
}
