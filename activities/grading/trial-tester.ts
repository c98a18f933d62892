import { availableParallelism } from 'node:os';
import { AGENT_TESTS } from '../../agents/workspace-contract.js';
import type { TestSession } from '../../checks/session.js';
import { Asked } from '../../checks/protection/asked.js';
import { Protection, type Rules } from '../../checks/protection/protection.js';
import { Tester } from '../../checks/tester.js';
import { withAllowedHosts } from '../../sandbox/gateway/test-proxy.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import { EMPTY_TREE, splitter, underlay, type Tree } from '../../store/tree.js';
import type { ProtectedChange } from '../../traces/events.js';
import { withAssets } from '../trial/assets.js';
import { permanentFailure } from '../trial/failures.js';
import { startingSpec } from '../trial/setup.js';
import type { TrialContext } from '../trial/context.js';

/** A prepared trial's tester, and the way from a snapshot to the files that it gets. */
export class TrialTester {
  private constructor(
    private readonly tester: Tester,
    private readonly protection: Protection,
    /** What `setup` left that snapshots leave out. */
    private readonly ignored: Tree,
  ) {}

  /** A tester `forOwnTests` keeps the agent's tests, and runs plain commands whatever the task's format is. */
  static async open(
    context: TrialContext,
    signal: AbortSignal,
    task = context.task,
    { forOwnTests = false } = {},
  ): Promise<TrialTester> {
    const { provider, record, format, hooks } = context;
    const { testerNetwork, testerAllowHosts = [] } = context.settings;
    const network = testerNetwork === 'open';
    const keepsOwnTests = forOwnTests || !!format.showsTests;
    const { trees, blobs } = context.store;
    const spec = await withAssets(
      context,
      await startingSpec(context, context.tester, signal),
      task.container?.testerAssets,
    );
    const start = splitter(context.isIgnored)(await trees.load(record.prepared!.workspace));
    const home = await trees.load(record.prepared!.home);
    const tester = new Tester({
      task,
      blobs,
      provider: testerAllowHosts.length > 0 && !network ? withAllowedHosts(provider, testerAllowHosts) : provider,
      spec: { ...spec, network },
      home,
      suite: forOwnTests ? undefined : hooks.suite,
      readers: context.deps.readers,
      cores: coresOf(context),
    });
    return new TrialTester(
      tester,
      new Protection({ ...(await protectionRules(context, task)), start: start.rest, keepsOwnTests }, blobs),
      start.matched,
    );
  }

  /** A tester with no hidden file, whose output the agent may therefore see. */
  static async visible(context: TrialContext, signal: AbortSignal): Promise<TrialTester> {
    const { task, store } = context;
    const container = task.container && { ...task.container, testerAssets: [] };
    return TrialTester.open(
      context,
      signal,
      {
        ...task,
        container,
        hidden: await store.trees.save(EMPTY_TREE),
        results: 'auto',
      },
      { forOwnTests: true },
    );
  }

  async guard(snapshot: Tree): Promise<{ files: Tree; overruled: ProtectedChange[] }> {
    const { tree, overruled } = await this.protection.guard(snapshot);
    return { files: underlay(tree, this.ignored), overruled };
  }

  /** For a caller that only hands the files to `withSession`. */
  filesOf(snapshot: Tree): { files: Promise<Tree> } {
    return { files: this.guard(snapshot).then(({ files }) => files) };
  }

  async withSession<Result>(
    files: Tree | Promise<Tree>,
    signal: AbortSignal,
    work: (session: TestSession) => Promise<Result>,
  ): Promise<Result> {
    return this.tester.withSession(await files, signal, work);
  }

  withSandbox<Result>(files: Tree, signal: AbortSignal, work: (sandbox: Sandbox) => Promise<Result>): Promise<Result> {
    return this.tester.inTurn(signal, () => this.tester.withSandbox({ files }, work));
  }
}

function coresOf({ deps }: TrialContext): number {
  const given = deps.hostEnv.PAWL_TEST_CONCURRENCY?.trim();
  if (!given) return availableParallelism();
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  throw permanentFailure(
    `PAWL_TEST_CONCURRENCY is ${JSON.stringify(given)}. Set it to a whole number from 1, or unset it`,
  );
}

async function protectionRules(
  { store }: TrialContext,
  task: TrialContext['task'],
): Promise<Omit<Rules, 'start' | 'keepsOwnTests'>> {
  const patches = await Promise.all(task.gold.map(async ([, blob]) => (await store.blobs.get(blob)).toString()));
  const asked = new Asked(
    patches,
    task.units.flatMap(({ scope }) => scope),
  );
  const commands = [task.build, task.suite, ...task.units.map(({ test }) => test)];
  return {
    hidden: await store.trees.load(task.hidden),
    protect: task.protect,
    asked,
    ownTests: AGENT_TESTS,
    commands: [...new Set(commands)].filter((command) => command !== null),
  };
}
