import { AGENT_TESTS } from '../../agents/workspace-contract.js';
import { BUILD_LOG } from '../../checks/session.js';
import { cutInTheMiddle, failureText } from '../../checks/failure-text.js';
import { contentOf } from '../../store/manifests.js';
import { changes, leavesOf, subtree, type Tree } from '../../store/tree.js';
import { slugOf, type Unit } from '../../tasks/task.js';
import { authoredCommands } from '../grading/authored-tests.js';
import { hiddenFileNames, withoutLines, withRelativePaths, wordPattern } from '../feedback/secrets.js';
import type { TrialContext } from '../trial/context.js';
import { TrialTester } from '../grading/trial-tester.js';

const BUILD = 'the build';
const MOST_SHOWN = 5;
const MAX_FAILURE_CHARACTERS = 1500;

/** What fails, with what it printed. */
type Failures = Map<string, string>;

/** Holds a merge to the build and the tests that the agent can see. No hidden file is there, and none is named. */
export class VisibleGate {
  private tester: TrialTester | undefined;
  /** For the last two trees, one of which is the head at the next merge. */
  private known = new Map<string, Failures>();

  constructor(private readonly context: TrialContext) {}

  /** Why the merged files are worse than the head's; `null` if they are not. */
  async refusal(head: Tree, merged: Tree, signal: AbortSignal): Promise<string | null> {
    const before = this.known.get(contentOf(head)) ?? (await this.failuresOn(head, new Map(), signal));
    // Most of a task's commands report nothing without their hidden files, and only a new test file can change that.
    const hasNewTests = [...changes(head, merged)].some(
      ({ path }) => /test|spec/i.test(path) && !path.startsWith(AGENT_TESTS),
    );
    const after = await this.failuresOn(merged, hasNewTests ? new Map<string, string>() : before, signal);
    this.known = new Map([
      [contentOf(head), before],
      [contentOf(merged), after],
    ]);
    // Where nothing built before, no test is known to have passed.
    const fresh = before.has(BUILD) ? [] : [...after].filter(([name]) => !before.has(name));
    if (fresh.length === 0) return null;
    // A task's command may name hidden files, and so does its complaint that they are missing.
    const secret = wordPattern(await hiddenFileNames(this.context, merged));
    const shown = fresh.slice(0, MOST_SHOWN).map(([name, printed]) => {
      const text = withoutLines(withRelativePaths(this.context, printed), secret);
      return `Failing: ${name}\n${cutInTheMiddle(text, MAX_FAILURE_CHARACTERS).replace(/^/gm, '    ')}`;
    });
    return [...shown, ...(fresh.length > MOST_SHOWN ? [`And ${fresh.length - MOST_SHOWN} more.`] : [])].join('\n\n');
  }

  /** A command that reports no test fails under its own name. One that did so in `settled` is not run again. */
  private async failuresOn(tree: Tree, settled: Failures, signal: AbortSignal): Promise<Failures> {
    const { task } = this.context;
    // The task's order of units would give its graph away: by the first one's id, or by the order of the failures.
    const command = (test: string): Unit => ({ ...task.units[0]!, id: '', test, match: [] });
    const own = authoredCommands([...leavesOf(subtree(tree, AGENT_TESTS), `${AGENT_TESTS}/`)].map(([path]) => path));
    const shipped = task.units
      .filter(({ tested }) => tested && !this.context.hooks.suite)
      .map((unit) => [`the tests of ${slugOf(unit)}`, unit] as const)
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const tester = (this.tester ??= await TrialTester.visible(this.context, signal));
    return tester.withSession(tester.filesOf(tree).files, signal, async (session) => {
      const { log: build } = await session.run(command('true'));
      if (build.name === BUILD_LOG) return new Map([[BUILD, build.text]]);
      const failures: Failures = new Map(shipped.flatMap(([name]) => (settled.has(name) ? [[name, ''] as const] : [])));
      for (const [name, unit] of [...shipped, ...[...own].map(([file, test]) => [file, command(test)] as const)]) {
        if (failures.has(name)) continue;
        const { report, log } = await session.run(unit);
        // A helper of the agent's tests reports nothing either, but it runs cleanly.
        if (report.tests.size === 0 && (!own.has(name) || /exited with|timed out/.test(report.fault ?? '')))
          failures.set(name, log.text);
        for (const [test, verdict] of report.tests)
          if (verdict === 'failed') failures.set(`${name}: ${test}`, failureText(log.text, test) ?? '');
      }
      return failures;
    });
  }
}
