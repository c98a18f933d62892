import type { Shown } from '../../agents/feedback/report.js';
import { BUILD_LOG, type TestSession } from '../../checks/session.js';
import { isolatedFailureText } from '../../checks/failure-text.js';
import { nameTest } from '../../checks/name-globs.js';
import { TestNames } from '../../dags/test-names.js';
import type { TrialContext } from '../trial/context.js';
import { TrialTester } from '../grading/trial-tester.js';
import { inAgentsWords, type Released } from './released.js';
import { wholeOutput, withRelativePaths } from './secrets.js';

/** More would not fit in a message. */
const MOST_UNITS = 8;
const MOST_TESTS = 5;

/** Runs the failing units again, since a unit's newest log may be of older code than the newest checkpoint. */
export async function addTestOutput(
  context: TrialContext,
  released: Released[],
  depth: Shown['tests'],
  signal: AbortSignal,
): Promise<void> {
  const isRegressed = ({ finding }: Released): number => Number(finding.state === 'regressed');
  const due = released
    .filter(({ finding: { failures, fault } }) => (fault ? fault.kind === 'crash' : failures.some(({ ran }) => ran)))
    .sort((a, b) => isRegressed(b) - isRegressed(a))
    .slice(0, MOST_UNITS);
  if (due.length === 0) return;
  const tester = await TrialTester.open(context, signal);
  const { files } = tester.filesOf(await context.store.trees.load(context.record.line.head!.tree));
  await tester.withSession(files, signal, async (session) => {
    for (const one of due) await addOutputOf(one, context, session, depth);
  });
}

async function addOutputOf(
  { unit, tests, finding }: Released,
  context: TrialContext,
  session: TestSession,
  depth: Shown['tests'],
): Promise<void> {
  const isShared = unit.test === null || unit.match.length > 0;
  // Every test in the log is wanted, to know which could be mistaken for one that is shown.
  const { report, log } = await session.run(isShared ? { ...unit, match: ['*'] } : unit);
  if (log.name === BUILD_LOG) return;
  const printed = withRelativePaths(context, log.text);
  const verdicts = [...report.tests];
  if (context.hooks.suite) {
    for (const other of context.task.units.filter(({ tested }) => tested))
      for (const verdict of (await session.run(other)).report.tests) verdicts.push(verdict);
  }
  const failed = verdicts.flatMap(([test, verdict]) => (verdict === 'failed' ? [test] : []));

  const { line } = context.record;
  const isOwn = nameTest(unit.match.length > 0 ? unit.match : ['*']);
  const known = new TestNames();
  known.learn(line.reports.get(line.positionOf(unit.id))!.tests);
  // The log has this run's spelling of a name that changes.
  const { knownAs } = known.guess(new Map([...report.tests].filter(([name]) => isOwn(name))));
  const loggedAs = new Map([...knownAs].map(([name, first]) => [first, name]));

  const texts = tests.slice(0, MOST_TESTS).map((first) => {
    const test = loggedAs.get(first) ?? first;
    const others = failed.filter((other) => other !== test);
    return failed.includes(test) ? isolatedFailureText(printed, test, others) : null;
  });
  for (const [index, text] of texts.entries()) if (text) finding.failures[index]!.output = inAgentsWords(text, unit);

  // A crash, or a runner that ties no text to its tests, is explained only by the output as a whole.
  const isExplained = !finding.fault && texts.some((text) => text?.includes('\n'));
  const mayShowAll = !isShared && (depth === 'all' || report.tests.size === 0);
  const holder = finding.fault ?? finding.failures[0];
  if (isExplained || !mayShowAll || !holder) return;
  const output = await wholeOutput(context, unit, printed);
  if (output) holder.output = inAgentsWords(output, unit);
}
