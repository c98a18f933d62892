import type { Task } from '../../../tasks/task.js';
import { errorOf } from './ending.js';
import type { Source } from './import-header.js';
import { readOutputFile } from './output-files.js';
import type { Output, OutputTrial } from './output-folder.js';
import { SuiteRuns } from './suite-runs.js';
import { readTrialFolder } from './trial-folder.js';

/** Reads one trial's files, and leaves out the scores that they cannot support. */
export async function readSource(
  trial: OutputTrial,
  run: Output,
  spec: Task | null,
  warn: (text: string) => void,
): Promise<Source> {
  const { row, name } = trial;
  const source: Source = { ...trial, ...(await readTrialFolder(trial, run.agent, warn)), run, spec, suite: null };
  if (!spec || !row || errorOf(row, source.rounds)) return source;
  const suite = new SuiteRuns(spec.units, spec.loopsbench!);
  if (!suite.canSplit(row)) {
    warn(`${name}: the results name no test of some unit, so the scores of units are unknown.`);
    return source;
  }
  if (!source.observations || suite.agree(await readOutputFile(source.finalLog), row)) return { ...source, suite };
  warn(`${source.finalLog} does not give the tests of results.json, so this trial's regressions are unknown.`);
  return { ...source, suite, observations: null };
}
