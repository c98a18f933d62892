import type { CheckpointFindings } from '../../agents/feedback/findings.js';
import type { TrialContext } from '../trial/context.js';
import { TrialTester } from '../grading/trial-tester.js';
import { kindOf } from './released.js';
import { hiddenFileNames, printedBy, withRelativePaths, wordPattern } from './secrets.js';

type Checks = Pick<CheckpointFindings, 'build' | 'lint'>;

/** The build's verdict is the checkpoint's. What the build and the linter print comes from a run without hidden files. */
export async function visibleChecks(
  context: TrialContext,
  wanted: Record<keyof Checks, boolean>,
  signal: AbortSignal,
): Promise<Checks> {
  const { task, record } = context;
  const builds = ![...record.line.reports.values()].some(({ fault }) => fault !== null && kindOf(fault) === 'build');
  const lint = wanted.lint ? (task.lint ?? null) : null;
  const tellsBuild = wanted.build && task.build !== null;
  // A linter may need what the build generates.
  const [buildOutput = null, lintOutput = null] =
    lint !== null || (tellsBuild && !builds) ? await complaintsOf([task.build, lint], context, signal) : [];
  return {
    build: tellsBuild ? { passes: builds, output: buildOutput } : null,
    lint: lint === null ? null : { passes: lintOutput === null, output: lintOutput },
  };
}

/** What each command prints, if it fails. */
async function complaintsOf(
  commands: (string | null)[],
  context: TrialContext,
  signal: AbortSignal,
): Promise<(string | null)[]> {
  // A session would run nothing after a failed build, and without its hidden files a build may always fail.
  const task = { ...context.task, build: null, reports: [] };
  const tester = await TrialTester.visible(Object.assign(Object.create(context) as TrialContext, { task }), signal);
  const { files } = tester.filesOf(await context.store.trees.load(context.record.line.head!.tree));
  // A command that misses a hidden file names it.
  const secret = wordPattern(await hiddenFileNames(context));
  return tester.withSession(files, signal, async (session) => {
    const complaints: (string | null)[] = [];
    for (const test of commands) {
      const run = test === null ? null : await session.run({ ...task.units[0]!, id: '', test, match: [] });
      complaints.push(
        !run || run.log.text.endsWith('\n[exit code 0]\n')
          ? null
          : printedBy(test!, withRelativePaths(context, run.log.text), secret),
      );
    }
    return complaints;
  });
}
