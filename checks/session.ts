import type { UnitReport } from '../dags/verdicts.js';
import type { TaskSpec, Unit } from '../tasks/task.js';
import { nameTest } from './name-globs.js';
import type { CommandRun, TestCommands } from './test-command.js';

export interface UnitRun {
  report: UnitReport;
  /** Units that share a command share its log, and the log's name. */
  log: { name: string; text: string };
  /** Whether Pawl ended its own command. */
  cutOff?: boolean;
}

/** What a task's own harness would say of a snapshot. `resolved` is `null` where it would give no verdict. */
export interface UpstreamRun {
  resolved: boolean | null;
  reason: string;
  tests: Record<string, string>;
}

/** A fresh copy of one snapshot, on which units are run. */
export interface TestSession {
  run(unit: Unit): Promise<UnitRun>;
  /** Says which units will be asked for next, in order. */
  expect?(units: readonly Unit[]): void;
  upstream?(): Promise<UpstreamRun>;
}

/** What a unit of a later stage gets, in place of a run. */
export const NOT_SHOWN: UnitRun = {
  report: { tests: new Map(), fault: 'its requirement has not been shown' },
  log: { name: 'not-shown', text: 'A unit is not tested until its requirement has been shown.\n' },
};

/** The name of a unit's log when the build has failed. */
export const BUILD_LOG = 'build';

const NOTHING_READ =
  'no test result was recognised in its output. If the command itself is the test, set `results: exit-code`';

/** Runs a task's own commands. The build and the suite each run once, when first needed. */
export class CommandSession implements TestSession {
  private built: Promise<CommandRun> | undefined;
  private suite: Promise<CommandRun> | undefined;

  constructor(
    private readonly task: TaskSpec,
    private readonly commands: TestCommands,
  ) {}

  /** Gives `null` if the task has no build. */
  async runBuild(): Promise<CommandRun | null> {
    return this.task.build === null ? null : (this.built ??= this.commands.build(this.task.build));
  }

  runSuite(): Promise<CommandRun> {
    return (this.suite ??= this.commands.test(this.task.suite!, ''));
  }

  /** What every unit gets if the build fails. */
  async buildFailure(): Promise<UnitRun | null> {
    const build = await this.runBuild();
    const broken = build && faultOf(build);
    if (!broken) return null;
    return { report: { tests: new Map(), fault: `the build ${broken}` }, log: { name: BUILD_LOG, text: build.log } };
  }

  async run(unit: Unit): Promise<UnitRun> {
    const failure = await this.buildFailure();
    if (failure) return failure;
    if (unit.test === null) {
      const run = await this.runSuite();
      return { report: suiteReport(run, unit.match), log: { name: 'suite', text: run.log } };
    }
    const run = await this.commands.test(unit.test, unit.id);
    const report = unit.match.length > 0 ? suiteReport(run, unit.match) : ownReport(run);
    return { report, log: { name: `units/${unit.id}`, text: run.log }, cutOff: run.cutOff !== null };
  }
}

function ownReport(run: CommandRun): UnitReport {
  const { reading, cutOff } = run;
  const tests = reading?.tests ?? new Map<string, never>();
  if (cutOff) return { tests, fault: `the command ${cutOff}` };
  const exit = faultOf(run);
  if (!reading) return { tests, fault: exit ? `the command ${exit}, and ${NOTHING_READ}` : NOTHING_READ };
  return { tests, fault: reading.gaps[0]?.reason ?? (exit && `the command ${exit}`) };
}

/** The suite's exit code is not used: it speaks of other units' tests too. */
function suiteReport({ reading, cutOff }: CommandRun, globs: string[]): UnitReport {
  const matches = nameTest(globs);
  const tests = new Map([...(reading?.tests ?? [])].filter(([name]) => matches(name)));
  if (cutOff) return { tests, fault: `the suite ${cutOff}` };
  if (!reading) return { tests, fault: NOTHING_READ };
  const names = [...tests.keys()];
  const gap = reading.gaps.find(({ within }) => names.some((name) => name.startsWith(within)));
  return { tests, fault: gap?.reason ?? (tests.size === 0 ? 'no test of the suite matches it' : null) };
}

/** Why a command failed, or `null` if it did not. */
export function faultOf({ cutOff, exitCode }: CommandRun): string | null {
  return cutOff ?? (exitCode === 0 ? null : `exited with code ${exitCode}`);
}
