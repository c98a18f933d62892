import { isDeepStrictEqual } from 'node:util';
import { Owners } from '../grading/owners.js';
import { unitReports, type SuiteOutcome } from '../grading/reports.js';
import { statusOfWord } from '../grading/results-json.js';
import { readingOf } from '../grading/suite-text.js';
import { ENDING, linesOf, parsePytestText, TOTALS } from '../grading/upstream-text.js';
import type { UnitReport } from '../../../dags/verdicts.js';
import type { LoopsBenchSpec } from '../task/spec.js';
import type { Unit } from '../../../tasks/task.js';
import type { UpstreamVerdict } from '../../../traces/state/upstream.js';
import type { ResultRow } from './output-folder.js';

type Statuses = Record<string, string>;
/** By position. An untested unit has none. */
type Reports = (UnitReport | undefined)[];

/** A run of the whole suite, with each unit's part of it. */
export interface RecordedRun extends UpstreamVerdict {
  tests: Statuses;
  reports: Reports;
}

const TIMED_OUT = /^__EXIT__124\s*$(?![^]*\S)/m;
const FAILS_AS_A_WHOLE = 'the suite failed outside its tests';

/** Splits the recorded runs of one task's suite into units, by the rules of a trial that Pawl plays. */
export class SuiteRuns {
  constructor(
    private readonly units: readonly Unit[],
    private readonly spec: LoopsBenchSpec,
  ) {}

  /** Whether each unit that has tests of its own is named. If not, a unit's score would be a guess. */
  canSplit(row: ResultRow): boolean {
    if (row.is_resolved === null) return true;
    const tests = Object.keys(finalTests(row));
    const owners = new Owners(this.spec.tests);
    const named = new Set(tests.flatMap((test) => owners.of(test)));
    return tests.length > 0 && this.spec.tests.every(({ unit }) => named.has(unit));
  }

  /** Whether logs are read here as LoopsBench read them. If not, a renamed test would pass for a regression. */
  agree(finalLog: string | null, row: ResultRow): boolean {
    const tests = finalTests(row);
    return Object.keys(tests).length > 0 && isDeepStrictEqual(testsOf(parsePytestText(linesOf(finalLog ?? ''))), tests);
  }

  final(row: ResultRow): Reports {
    return this.split(finalTests(row), {
      cutOff: row.is_resolved === null ? 'the suite timed out, or left no results' : null,
      fault: row.is_resolved ? null : FAILS_AS_A_WHOLE,
    });
  }

  logged(log: string): RecordedRun {
    const statuses = parsePytestText(linesOf(log));
    const tests = testsOf(statuses);
    const reports = this.split(tests, {
      cutOff: TIMED_OUT.test(log) ? 'the suite timed out' : null,
      fault: statuses.get(ENDING) === 'failed' ? FAILS_AS_A_WHOLE : null,
    });
    return { resolved: null, reason: 'LoopsBench judges only the final run', tests, reports };
  }

  private split(tests: Statuses, ending: Omit<SuiteOutcome, 'readings'>): Reports {
    const reading = readingOf(Object.entries(tests).map(([test, word]) => [test, statusOfWord(word)]));
    const reports = unitReports(this.spec, { readings: [reading], ...ending });
    return this.units.map(({ id }) => reports.get(id));
  }
}

function finalTests({ final_test_results: statuses }: ResultRow): Statuses {
  return testsOf(Object.entries(statuses ?? {}));
}

/** Without the entries that LoopsBench adds for its own verdict. */
function testsOf(statuses: Iterable<[name: string, status: string]>): Statuses {
  return Object.fromEntries([...statuses].filter(([name]) => name !== ENDING && name !== TOTALS));
}
