import { join } from 'node:path';
import { z } from 'zod';
import { shellWord } from '../../agents/shell.js';
import { describeRun } from '../../checks/test-command.js';
import type { OpenSuite } from '../../checks/tester.js';
import type { Verdict } from '../../dags/verdicts.js';
import { capture } from '../../sandbox/capture.js';
import { makePlaces } from '../../sandbox/sandbox.js';
import { readInside } from '../../store/confined.js';
import { tryJson } from '../../tasks/json.js';
import type { Group } from './groups.js';
import { SOLUTION_ENV, testFileOf, TESTS, TESTS_ENV, type ProblemSpec } from './spec.js';

const REPORT = 'report.json';
const MAX_REPORT_BYTES = 128 * 2 ** 20;
const NO_PROGRAM = 66;
const VERDICTS: Record<string, Verdict> = {
  passed: 'passed',
  xpassed: 'passed',
  skipped: 'skipped',
  xfailed: 'skipped',
};

const report = z.object({
  tests: z.array(z.object({ nodeid: z.string(), outcome: z.string(), keywords: z.array(z.string()).default([]) })),
});

export type Place = Parameters<OpenSuite>[0];

export interface StageTest {
  /** It starts with its file's name. */
  name: string;
  verdict: Verdict;
  group: Group;
}

export interface StageRun {
  tests: StageTest[];
  /** Why pytest did not run to its end, if it did not. */
  fault: string | null;
  log: string;
}

/** Runs pytest as upstream does for the checkpoint at this position: on its tests and, as a rule, all earlier ones. */
export async function runStage(
  spec: ProblemSpec,
  position: number,
  { sandbox, folder, ...limits }: Place,
): Promise<StageRun> {
  const stage = spec.stages[position]!;
  const files = spec.stages.slice(stage.includesPriorTests ? 0 : position, position + 1).map(testFileOf);
  const pytest = [
    // With -I, no file of the solution can stand in for a module that the tests import.
    `"${TESTS_ENV}/bin/python" -I -m pytest -c /dev/null --rootdir=. --confcutdir=${TESTS} -p no:cacheprovider`,
    '-v --tb=short --disable-warnings',
    ...(stage.timeoutSeconds === null ? [] : [`--timeout=${Math.floor(stage.timeoutSeconds)}`]),
    `--entrypoint="'${SOLUTION_ENV}/bin/python' '$PWD'/"${shellWord(shellWord(spec.entryFile))}`,
    `--checkpoint=${shellWord(stage.name)}`,
    `--json-report --json-report-file=${shellWord(`${sandbox.places.exchange}/${REPORT}`)}`,
    ...files.map((file) => shellWord(`${TESTS}/${file}`)),
    '--json-report-omit traceback streams log collectors warnings',
  ].join(' ');
  // Without a program, every test that waits for a server would use up its time.
  const command = `[ -f ${shellWord(spec.entryFile)} ] || exit ${NO_PROGRAM}\nPATH="${SOLUTION_ENV}/bin:$PATH" ${pytest}`;
  const captured = await capture(sandbox, command, { ...limits, env: stage.env, file: join(folder, 'output') });
  const { exitCode, cutOff, log } = describeRun(command, captured, limits.timeoutMs);
  if (exitCode === NO_PROGRAM) return { tests: [], fault: `there is no ${spec.entryFile}`, log };

  const text = readInside(makePlaces(folder).exchange, REPORT, MAX_REPORT_BYTES)?.toString() ?? '';
  const tests = testsIn(text, spec, position);
  const crash = exitCode === 0 || exitCode === 1 ? null : `exited with code ${exitCode}`;
  const fault = cutOff ?? crash ?? (tests.length === 0 ? 'reported no test' : null);
  return { tests, fault: fault && `the suite ${fault}`, log };
}

/** The tests in a report of pytest-json-report, each in the group that upstream gives it at this checkpoint. */
export function testsIn(text: string, { stages, markers }: ProblemSpec, position: number): StageTest[] {
  const ownFile = `${testFileOf(stages[position]!)}::`;
  const groupOf = (name: string, keywords: string[]): Group => {
    if (!name.startsWith(ownFile)) return 'regression';
    const first = (['error', 'regression'] as const).find((group) => keywords.includes(group));
    const custom = keywords.flatMap((keyword) => markers.find(([marker]) => marker === keyword)?.[1] ?? []);
    return first ?? custom[0] ?? (keywords.includes('functionality') ? 'functionality' : 'core');
  };
  return (report.safeParse(tryJson(text)).data?.tests ?? []).map(({ nodeid, outcome, keywords }) => {
    const name = nodeid.replace(`${TESTS}/`, '');
    return { name, verdict: VERDICTS[outcome] ?? 'failed', group: groupOf(name, keywords) };
  });
}
