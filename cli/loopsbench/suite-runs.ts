import { isDeepStrictEqual, stripVTControlCharacters } from 'node:util';
import type { UnitReport, Verdict } from '../../dags/verdicts.js';
import { slugOf, type TaskSpec } from '../../tasks/task.js';
import type { UpstreamVerdict } from '../../traces/upstream.js';
import type { ResultRow } from './output-folder.js';

type Statuses = Record<string, string>;

/** A run of the whole suite, with each unit's part of it by position. */
export interface SuiteRun extends UpstreamVerdict {
  tests: Statuses;
  reports: UnitReport[];
}

/** Entries that LoopsBench adds to the tests, for its own verdict. */
const NO_TEST = ['__loopsbench_pytest_session_tail__', '__summary__'];
const STATUS = '(?<status>PASSED|FAILED|ERROR|SKIPPED)';
const RESULT_LINES = [`^(?<id>\\S+::\\S+)\\s+${STATUS}\\b`, `^${STATUS}\\s+(?<id>\\S+::\\S+)`].map((line) =>
  RegExp(line),
);
const TIMED_OUT = /^__EXIT__124\s*$(?![^]*\S)/m;

/** Splits the recorded runs of one task's suite into units. */
export class SuiteRuns {
  private readonly byId: Map<string, number>;
  private readonly bySlug: Map<string, number>;

  constructor(private readonly task: TaskSpec) {
    this.byId = new Map(task.units.map((unit, position) => [unit.id, position]));
    this.bySlug = new Map(task.units.map((unit, position) => [slugOf(unit), position]));
  }

  /** Whether each test names a unit, and each tested unit is named. If not, a unit's score would be a guess. */
  canSplit(row: ResultRow): boolean {
    if (row.is_resolved === null) return true;
    const named = new Set(Object.keys(finalTests(row)).map((test) => this.unitOf(test)));
    return !named.has(undefined) && this.task.units.every(({ tested }, unit) => !tested || named.has(unit));
  }

  /** Whether logs are read here as LoopsBench read them. If not, a renamed test would pass for a regression. */
  agree(finalLog: string | null, row: ResultRow): boolean {
    const tests = finalTests(row);
    return Object.keys(tests).length > 0 && isDeepStrictEqual(testsIn(finalLog ?? ''), tests);
  }

  final(row: ResultRow): UnitReport[] {
    return this.split(finalTests(row), row.is_resolved === null ? 'the suite timed out, or left no results' : null);
  }

  logged(log: string): SuiteRun {
    const tests = testsIn(log);
    const reports = this.split(tests, TIMED_OUT.test(log) ? 'the suite timed out' : null);
    return { resolved: null, reason: 'LoopsBench judges only the final run', tests, reports };
  }

  private split(statuses: Statuses, fault: string | null): UnitReport[] {
    const tests = this.task.units.map(() => new Map<string, Verdict>());
    for (const [test, status] of Object.entries(statuses)) {
      const unit = this.unitOf(test);
      if (unit !== undefined) tests[unit]!.set(test, status === 'passed' || status === 'skipped' ? status : 'failed');
    }
    return tests.map((own) => ({
      tests: own,
      fault: fault ?? (own.size === 0 ? 'none of its tests was reported' : null),
    }));
  }

  private unitOf(test: string): number | undefined {
    const name = (/test_unit\[([^\]]+)\]/.exec(test) ?? /(?:^|\/)tests\/([^/:]+)\//.exec(test))?.[1];
    return name === undefined ? undefined : (this.byId.get(name) ?? this.bySlug.get(name));
  }
}

function finalTests({ final_test_results: tests }: ResultRow): Statuses {
  return Object.fromEntries(Object.entries(tests ?? {}).filter(([test]) => !NO_TEST.includes(test)));
}

/** pytest's result lines. As for LoopsBench, a test that is given two statuses is an error. */
function testsIn(log: string): Statuses {
  const tests: Statuses = {};
  for (const line of stripVTControlCharacters(log).split('\n')) {
    const { id, status } = RESULT_LINES.map((pattern) => pattern.exec(line.trim())).find(Boolean)?.groups ?? {};
    const word = status?.toLowerCase();
    if (id && word) tests[id] = (tests[id] ?? word) === word ? word : 'error';
  }
  return tests;
}
