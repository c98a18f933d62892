import { posix } from 'node:path';
import type { Verdict } from '../../dags/verdicts.js';
import { Findings } from './findings.js';
import { type Case, parseReport, type Report } from './junit-xml.js';
import { isScriptPath, joinNames, SEPARATOR, under, UNNAMED } from './names.js';
import { type Reading, worse } from './reader.js';

const BUILD_TOOL_FOLDER = /(?:^|\/)(?:target\/surefire-reports|build\/test-results\/test)$/;
const TOP_REPORT_FOLDER = /^(?:\.|build|out|target|reports?|test-reports|test-results)$/;
/** A date, a time stamp, a hash or a UUID. */
const CHANGING_NAME = /\d{4}-\d\d-\d\d|\d{6}|(?=[a-f]{0,7}\d)[\da-f]{8}/i;
const SKIPPED_STATUS = /^(?:skip|disabled|not[ _-]?(?:run|executed)|ignored|pending|suppressed|filtered|todo|untested)/;
/** What pytest says of a file that it could not collect, or skipped whole. */
const COLLECTION = /collection (?:failure|skipped)/;

/** The heading that keeps one package's tests apart from another's. File names are often random, so play no part. */
function packageOf(reportPath: string): string {
  return posix
    .dirname(reportPath)
    .split('/')
    .filter((folder) => !CHANGING_NAME.test(folder))
    .join('/')
    .replace(BUILD_TOOL_FOLDER, '')
    .replace(TOP_REPORT_FOLDER, '');
}

function isPytest({ suites }: Case): boolean {
  return suites[0] === 'pytest';
}

function isCTest({ classname, name, status }: Case): boolean {
  return status !== '' && classname === name;
}

/** The headings above a case, without what only repeats them or names the runner or the machine. */
function headingsOf(test: Case): string[] {
  const { suites, classname, name } = test;
  if (isCTest(test)) return [];
  if (isPytest(test)) return [classname];
  const addsNothing = ['test', name, suites.at(-1), suites.join('.')].includes(classname);
  return addsNothing ? suites : [...suites, classname];
}

function verdictOf(test: Case): Verdict {
  const { failure, skip, status, result } = test;
  if (failure !== null) return skip?.startsWith('todo') ? 'skipped' : 'failed';
  // CTest also writes <skipped> for a test whose program or fixture is missing.
  if (isCTest(test) && status === 'notrun' && skip !== null && !skip.startsWith('SKIP_')) return 'failed';
  return skip !== null || SKIPPED_STATUS.test(status) || SKIPPED_STATUS.test(result) ? 'skipped' : 'passed';
}

/** What a case stands for when it is not a test. */
interface StandIn {
  within: string;
  failed: boolean;
}

/** Makes a function that spots the files, classes and hooks which runners write as cases. */
function standInFinder(cases: Case[]): (test: Case) => StandIn | null {
  const suitesAreFiles = cases.every(({ suites }) => isScriptPath(suites[0] ?? ''));
  const groups = new Set(
    cases.flatMap(({ suites, name }) => groupsOf(name).map((group) => joinNames(...suites, group))),
  );

  return (test) => {
    const { suites, classname, name } = test;
    const failed = verdictOf(test) === 'failed';
    const file = suitesAreFiles ? under(...suites) : '';
    // Surefire gives a class's hook no name. When pytest is interrupted, it leaves a case with no attributes.
    if (name === '' && (verdictOf(test) !== 'passed' || (isPytest(test) && classname === ''))) {
      return { within: under(...headingsOf(test)), failed: verdictOf(test) !== 'skipped' };
    }
    if (isPytest(test) && classname === '' && COLLECTION.test(test.failure ?? test.skip ?? '')) {
      return { within: name, failed };
    }
    if (isPytest(test) && name === 'internal' && classname === 'pytest') return { within: '', failed };
    if (classname === 'Test suite failed to run') return { within: file, failed: true };
    if (name.includes('Test execution failure: could be caused by test hooks')) return { within: file, failed: true };
    if (isScriptPath(name) && !isCTest(test) && (suites[0] ?? name) === name) return { within: file, failed };
    const isFailedGroup = failed && suitesAreFiles && groups.has(joinNames(...suites, name));
    return isFailedGroup ? { within: under(...suites, name), failed } : null;
  };
}

/** Vitest writes `a > b > c` for a test in the groups `a` and `a > b`. */
function groupsOf(name: string): string[] {
  const parts = name.split(SEPARATOR, 10);
  return parts.slice(1).map((_, index) => joinNames(...parts.slice(0, index + 1)));
}

/** Hears what a report says of a failure, which the command's output may not. */
export type OnFailure = (test: string, details: string) => void;

function record({ cases, failedSuites }: Report, heading: string, findings: Findings, onFailure?: OnFailure): void {
  const standInFor = standInFinder(cases);
  // pytest writes a test twice when it and its teardown both fail.
  const tests = new Map<Case | string, { name: string; verdict: Verdict }>();
  for (const test of cases) {
    const standIn = standInFor(test);
    const name = joinNames(heading, ...headingsOf(test), standIn ? test.name : test.name || UNNAMED);
    if (standIn?.failed) findings.gap(under(heading) + standIn.within, `${name || 'the run'} failed outside its tests`);
    if (test.details.trim() !== '') onFailure?.(name, test.details.trim());
    if (standIn) continue;
    const key = isPytest(test) && test.classname !== '' && test.name !== '' ? `${test.classname}::${test.name}` : test;
    tests.set(key, { name, verdict: worse(tests.get(key)?.verdict, verdictOf(test)) });
  }
  for (const { name, verdict } of tests.values()) findings.test(name, verdict);

  const namesStartWithSuites = !cases.some((test) => isPytest(test) || isCTest(test));
  for (const path of failedSuites) {
    const within = under(heading, ...(namesStartWithSuites ? path : []));
    findings.gap(within, `${joinNames(...path) || 'the run'} failed outside its tests`);
  }
}

/** Reads JUnit XML reports. Each `name` is a path in the workspace, or empty for the one report of a command. */
export async function readJUnit(
  reports: { name: string; content: AsyncIterable<Buffer> }[],
  roots: string[],
  onFailure?: OnFailure,
): Promise<Reading | null> {
  const findings = new Findings(roots);
  let recognised = false;
  for (const { name, content } of reports.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name))) {
    const report = await parseReport(content, findings);
    const wasNeverWritten = report.blank && name === '';
    if (wasNeverWritten || (!report.recognised && report.fault === null)) continue;

    recognised = true;
    const heading = packageOf(name);
    if (report.fault !== null) {
      findings.gap(under(heading), `${name || 'the report'} is cut short or malformed: ${report.fault}`);
    }
    record(report, heading, findings, onFailure);
  }
  return recognised ? findings.reading() : null;
}
