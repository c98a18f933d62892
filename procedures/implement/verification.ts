import { cutInTheMiddle } from '../../checks/failure-text.js';
import { contentOf } from '../../store/manifests.js';
import type { Tree } from '../../store/tree.js';
import type { TestComparison } from '../audit/edits/comparison.js';
import type { CommitTester } from '../history/commit-tester.js';
import type { Committed } from './events.js';

const MAX_EVIDENCE = 200;
const MAX_OUTPUT = 1500;

export type Verification = Pick<Committed, 'verifiedBy' | 'evidence'> & {
  /** What the item's own command printed, if it failed. */
  output?: string;
};

interface Change {
  before: Tree;
  after: Tree;
  verify: string | null;
}

/** Whether anything shows that a unit's work does what it is meant to. */
export async function verify(change: Change, tester: CommitTester, comparison: TestComparison): Promise<Verification> {
  const run = change.verify === null ? null : await runCommand(change.verify, change.after, tester);
  if (run?.passed) return { verifiedBy: 'command', evidence: [change.verify!] };
  const unverified = (reason: string): Verification =>
    run
      ? {
          verifiedBy: null,
          evidence: [`Its verify command fails, and it ${reason}`],
          output: cutInTheMiddle(run.log, MAX_OUTPUT),
        }
      : { verifiedBy: null, evidence: [`It ${reason}`] };
  if (contentOf(change.before) === contentOf(change.after)) return unverified('changes no file.');
  const tests = await testsThatNeedIt(change, tester, comparison);
  if (tests.length > 0) return { verifiedBy: 'tests', evidence: tests.slice(0, MAX_EVIDENCE) };
  return unverified('adds no test that passes with its code and fails without.');
}

async function runCommand(
  command: string,
  files: Tree,
  tester: CommitTester,
): Promise<{ passed: boolean; log: string }> {
  const suites = [{ package: '', command: `PATH="$PWD/node_modules/.bin:$PATH"; ${command}`, reports: [] }];
  const { tests, log } = await tester.test({
    files,
    recipe: { ...(await tester.recipeOf(files)), suites },
    results: 'exit-code',
  });
  return { passed: tests.size > 0 && [...tests.values()].every((verdict) => verdict === 'passed'), log };
}

async function testsThatNeedIt(
  { before, after }: Change,
  tester: CommitTester,
  comparison: TestComparison,
): Promise<string[]> {
  const files = await comparison.withEarlierTests(before, after);
  if (contentOf(files) === contentOf(after)) return [];
  const [earlier, withCode] = [await tester.test({ files: before }), await tester.test({ files: after })];
  const without = await tester.test({ files, project: after });
  // A new test may not even load without the code. A time-out shows nothing, and nor does a failure that does not recur.
  const failsIn = ({ tests, transient }: typeof without, name: string): boolean =>
    tests.get(name) === 'failed' || (!transient && !tests.has(name) && !earlier.tests.has(name));
  const found = [...withCode.tests.keys()].filter(
    (name) => withCode.tests.get(name) === 'passed' && failsIn(without, name),
  );
  if (found.length === 0) return [];
  const again = await tester.test({ files, project: after, attempt: 1 });
  return found.filter((name) => failsIn(again, name));
}
