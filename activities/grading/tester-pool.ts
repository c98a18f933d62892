import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { Tester } from '../../checks/tester.js';
import type { SandboxSpec } from '../../sandbox/sandbox.js';
import type { Blobs } from '../../store/blobs.js';
import { EMPTY_TREE } from '../../store/tree.js';
import type { Side, TrialContext } from '../trial/context.js';

export interface Lane {
  /** With the user's mounts, and no services: for `setup`. */
  spec: SandboxSpec;
  tester: Tester;
}

interface PoolOptions {
  /** Keeps two pools of one trial apart. */
  name?: string;
  /** These two are in place of the trial's own. */
  folder?: string;
  blobs?: Blobs;
  keepsFolders?: boolean;
}

/** Testers that work side by side, each in folders of its own. */
export class TesterPool {
  private readonly sides: Side[];
  private readonly free: Side[];
  private readonly lanes = new Map<Side, Lane>();
  private readonly limit: LimitFunction;
  private readonly inHand = new Set<Promise<unknown>>();

  constructor(
    private readonly context: TrialContext,
    count: number,
    private readonly options: PoolOptions = {},
  ) {
    const { label } = context.tester;
    const { name = 'lane', folder = context.tester.folder } = options;
    this.sides = Array.from({ length: count }, (_, n) => ({
      label: `${label}-${name}-${n}`,
      folder: join(folder, `${name}-${n}`),
    }));
    this.free = [...this.sides];
    this.limit = pLimit(count);
  }

  use<Result>(signal: AbortSignal, work: (lane: Lane) => Promise<Result>): Promise<Result> {
    const result = this.limit(() => {
      const side = this.free.pop()!;
      return this.laneAt(side, signal)
        .then(work)
        .finally(() => this.free.push(side));
    });
    this.inHand.add(result);
    return result.finally(() => this.inHand.delete(result));
  }

  /** Its work must have been told to stop. */
  async close(): Promise<void> {
    await Promise.allSettled(this.inHand);
    for (const { label } of this.sides) await this.context.provider.reap(label);
    for (const { tester } of this.lanes.values()) tester.close();
  }

  private async laneAt(side: Side, signal: AbortSignal): Promise<Lane> {
    signal.throwIfAborted();
    if (!this.lanes.has(side)) {
      const { task, provider, store, settings } = this.context;
      const spec = { ...(await this.context.bareSpec(side, signal)), mounts: settings.mounts };
      const tester = new Tester({
        task,
        provider,
        blobs: this.options.blobs ?? store.blobs,
        keepsFolders: this.options.keepsFolders,
        spec: { ...spec, services: task.services },
        home: EMPTY_TREE,
        suite: this.context.hooks.suite,
      });
      this.lanes.set(side, { spec, tester });
    }
    return this.lanes.get(side)!;
  }
}
