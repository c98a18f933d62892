import { availableParallelism } from 'node:os';
import type { Bench } from '../checks/bench.js';
import { Protection } from '../checks/protection.js';
import { Tester } from '../checks/tester.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { EMPTY_TREE, splitter, underlay, type Tree } from '../store/tree.js';
import type { ProtectedChange } from '../traces/events.js';
import { withAssets } from './assets.js';
import { lastingFailure } from './failures.js';
import { startingSpec } from './setup.js';
import type { Site } from './site.js';

/** A prepared trial's tester, and the way from a snapshot to the files that it gets. */
export class TestRig {
  private constructor(
    private readonly tester: Tester,
    private readonly protection: Protection,
    /** What `setup` left that snapshots leave out. */
    private readonly ignored: Tree,
  ) {}

  static async open(site: Site, signal: AbortSignal, task = site.task): Promise<TestRig> {
    const { provider, record } = site;
    const { trees, blobs } = site.store;
    const spec = await withAssets(site, await startingSpec(site, site.tester, signal), task.container?.testerAssets);
    const start = splitter(site.isIgnored)(await trees.load(record.prepared!.workspace));
    const home = await trees.load(record.prepared!.home);
    const tester = new Tester({ task, blobs, provider, spec, home, readers: site.deps.readers, cores: coresOf(site) });
    return new TestRig(
      tester,
      new Protection(task.protect, start.rest, await trees.load(task.hidden), await pathsOfGold(site)),
      start.matched,
    );
  }

  /** A tester with no hidden file, whose output the agent may therefore see. */
  static async visible(site: Site, signal: AbortSignal): Promise<TestRig> {
    const { task, store } = site;
    const container = task.container && { ...task.container, testerAssets: [] };
    return TestRig.open(site, signal, {
      ...task,
      container,
      hidden: await store.trees.save(EMPTY_TREE),
      loopsbench: undefined,
      results: 'auto',
    });
  }

  filesOf(snapshot: Tree): { files: Tree; overruled: ProtectedChange[] } {
    const { tree, overruled } = this.protection.guard(snapshot);
    return { files: underlay(tree, this.ignored), overruled };
  }

  withBench<Result>(files: Tree, signal: AbortSignal, work: (bench: Bench) => Promise<Result>): Promise<Result> {
    return this.tester.withBench(files, signal, work);
  }

  withSandbox<Result>(files: Tree, work: (sandbox: Sandbox) => Promise<Result>): Promise<Result> {
    return this.tester.withSandbox({ files }, work);
  }
}

function coresOf({ deps }: Site): number {
  const given = deps.hostEnv.PAWL_TEST_CONCURRENCY?.trim();
  if (!given) return availableParallelism();
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  throw lastingFailure(
    `PAWL_TEST_CONCURRENCY is ${JSON.stringify(given)}. Set it to a whole number from 1, or unset it`,
  );
}

/** A task of another harness was not written for Pawl's protection, so its gold may change a `conftest.py`. */
async function pathsOfGold({ task, store }: Site): Promise<Set<string>> {
  const paths = new Set<string>();
  for (const [, blob] of task.format === 'pawl' ? [] : task.gold) {
    for (const [, path] of (await store.blobs.get(blob))
      .toString()
      .matchAll(/^(?:\+\+\+|---) [^/\s]+\/([^\t\r\n]+)/gm)) {
      path!.split('/').forEach((_, depth, names) => paths.add(names.slice(0, depth + 1).join('/')));
    }
  }
  return paths;
}
