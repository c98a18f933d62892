import { AGENT_TESTS } from '../../agents/workspace-contract.js';
import { BUILD_LOG } from '../../checks/bench.js';
import { cutInTheMiddle, failureText } from '../../checks/failure-text.js';
import { contentOf } from '../../store/manifests.js';
import { leavesOf, subtree, type Tree } from '../../store/tree.js';
import { authoredCommands } from '../authored-tests.js';
import type { Site } from '../site.js';
import { TestRig } from '../test-rig.js';

const BUILD = 'the build';
const MOST_SHOWN = 5;
const MAX_FAILURE_CHARACTERS = 1500;

/** What fails, with what it printed. */
type Failures = Map<string, string>;

/** Holds a merge to the build and the tests that the agent can see. No hidden file is there, so it tells no secret. */
export class VisibleGate {
  private rig: TestRig | undefined;
  /** For the last two trees, one of which is the head at the next merge. */
  private known = new Map<string, Failures>();

  constructor(private readonly site: Site) {}

  /** Why the merged files are worse than the head's; `null` if they are not. */
  async refusal(head: Tree, merged: Tree, signal: AbortSignal): Promise<string | null> {
    const after = await this.failuresOn(merged, signal);
    const before = this.known.get(contentOf(head)) ?? (after.size > 0 ? await this.failuresOn(head, signal) : null);
    this.known = new Map([[contentOf(merged), after]]);
    if (before) this.known.set(contentOf(head), before);
    // Where nothing built before, no test is known to have passed.
    const fresh = before?.has(BUILD) ? [] : [...after].filter(([name]) => !before?.has(name));
    if (fresh.length === 0) return null;
    const shown = fresh
      .slice(0, MOST_SHOWN)
      .map(
        ([name, text]) => `Failing: ${name}\n${cutInTheMiddle(text, MAX_FAILURE_CHARACTERS).replace(/^/gm, '    ')}`,
      );
    return [...shown, ...(fresh.length > MOST_SHOWN ? [`And ${fresh.length - MOST_SHOWN} more.`] : [])].join('\n\n');
  }

  private async failuresOn(tree: Tree, signal: AbortSignal): Promise<Failures> {
    const { task } = this.site;
    const own = authoredCommands([...leavesOf(subtree(tree, AGENT_TESTS), `${AGENT_TESTS}/`)].map(([path]) => path));
    const shipped = task.loopsbench
      ? []
      : task.units.filter(({ tested }) => tested).map((unit) => ({ unit, file: null }));
    const authored = [...own].map(([file, test]) => ({ unit: { ...task.units[0]!, test, match: [] }, file }));
    const rig = (this.rig ??= await TestRig.visible(this.site, signal));
    return rig.withBench(rig.filesOf(tree).files, signal, async (bench) => {
      const failures: Failures = new Map();
      for (const { unit, file } of [...shipped, ...authored]) {
        const { report, log } = await bench.run(unit);
        if (log.name === BUILD_LOG) return new Map([[BUILD, log.text]]);
        const failed = [...report.tests].filter(([, verdict]) => verdict === 'failed').map(([name]) => name);
        for (const name of failed)
          failures.set(`${file ?? unit.slug ?? unit.id}: ${name}`, failureText(log.text, name) ?? '');
        // A task's own command fails for want of its hidden files, so only the agent's must run cleanly.
        if (file && report.fault && report.tests.size === 0 && /exited with|timed out/.test(report.fault))
          failures.set(file, log.text);
      }
      return failures;
    });
  }
}
