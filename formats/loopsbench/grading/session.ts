import { permanentFailure } from '../../../activities/trial/failures.js';
import { GIVE_TESTER_NETWORK, showsNoNetwork } from '../../../traces/no-network.js';
import type { UnitReport } from '../../../dags/verdicts.js';
import type { LoopsBenchSpec, ResultSource } from '../task/spec.js';
import type { Unit } from '../../../tasks/task.js';
import type { TestSession, UnitRun, UpstreamRun } from '../../../checks/session.js';
import type { Reading } from '../../../checks/readers/index.js';
import { unitReports } from './reports.js';
import { parseResultsJson } from './results-json.js';
import { readingOf, readSuiteText } from './suite-text.js';
import { runSuite, type SuitePlace, type SuiteRun } from './suite.js';
import { upstreamVerdict } from './upstream-verdict.js';

interface Judged {
  reports: Map<string, UnitReport>;
  upstream: UpstreamRun;
  log: string;
  /** Whether any test was reported. */
  hasResults: boolean;
}

/** A LoopsBench task cannot run one unit, so its whole suite runs once, when first needed. */
export class LoopsBenchSession implements TestSession {
  private judged: Promise<Judged> | undefined;

  constructor(
    private readonly spec: LoopsBenchSpec,
    private readonly place: SuitePlace,
    /** Whether no agent wrote the files. An agent's own code that wants the network is the agent's failure. */
    private readonly isTasksOwnCode = false,
  ) {}

  async run(unit: Unit): Promise<UnitRun> {
    const { reports, log } = await this.suite();
    return { report: reports.get(unit.id)!, log: { name: 'suite', text: log } };
  }

  async upstream(): Promise<UpstreamRun> {
    return (await this.suite()).upstream;
  }

  private suite(): Promise<Judged> {
    return (this.judged ??= this.runAndJudge());
  }

  private async runAndJudge(): Promise<Judged> {
    const judged = await judge(this.spec, await runSuite(this.spec, this.place));
    if (this.isTasksOwnCode && !judged.hasResults && showsNoNetwork(judged.log))
      throw permanentFailure(
        `the verifier ran no test, because it needs the network. ${GIVE_TESTER_NETWORK}`,
        judged.log,
      );
    return judged;
  }
}

export async function judge(spec: LoopsBenchSpec, run: SuiteRun): Promise<Judged> {
  const upstream = upstreamVerdict(run, spec.sources);
  const readings: Reading[] = [];
  const faults = run.exitCode === 0 ? [] : [`the suite exited with code ${run.exitCode}`];
  for (const source of spec.sources) {
    const read = await readSource(source, run);
    if (!read && source.required) faults.push(`the suite wrote no results that can be read to ${source.path}`);
    readings.push(...(read ?? []));
  }
  // Whatever the task's own rule rejects, Pawl rejects too.
  if (!upstream.resolved) faults.push(upstream.reason);
  const cutOff = run.cutOff && `the suite ${run.cutOff}`;
  const reports = unitReports(spec, { readings, cutOff, fault: faults[0] ?? null });
  return { reports, upstream, log: run.log, hasResults: readings.some(({ tests }) => tests.size > 0) };
}

/** `null` if there is nothing to read. A file that the agent left is no result. */
async function readSource({ format, path }: ResultSource, { output, files }: SuiteRun): Promise<Reading[] | null> {
  if (format === 'terminal-text') return readSuiteText(output);
  const file = files.get(path ?? '');
  if (!file?.isFresh) return null;
  if (format !== 'workspace-results-json') return readSuiteText(file.text);
  const results = parseResultsJson(file.text);
  return results && [readingOf(results)];
}
