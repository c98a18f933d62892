import { ApplicationFailure } from '@temporalio/common';
import type { SandboxSpec } from '../../sandbox/sandbox.js';
import { sha256 } from '../../store/blobs.js';
import { globTest } from '../../store/globs.js';
import { contentOf } from '../../store/manifests.js';
import { EMPTY_TREE, nodeAt, splitter, touched, underlay, type Tree } from '../../store/tree.js';
import { MANIFESTS } from '../../tasks/history/projects/index.js';
import type { Recipe } from '../../tasks/history/recipe.js';
import { checkDisk } from '../../activities/trial/outages.js';
import { installOn } from '../../activities/trial/setup.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { TesterPool, type Lane } from '../../activities/grading/tester-pool.js';
import type { Outcome } from './prober.js';
import { runRecipe } from './run-recipe.js';

interface Order {
  files: Tree;
  /** The commit's own files, on which `setup` runs. */
  own: Tree;
  recipe: Recipe;
  hasTests: boolean;
}

/** What `setup` left. */
interface Layer {
  name?: string;
  added: Tree;
  home: Tree;
  /** Later than all that it built, so that no build tool takes that for current. */
  mtime: number;
}

/** Testers that work side by side, and share what `setup` leaves. */
export class Lanes {
  private readonly many: TesterPool;
  private readonly one: TesterPool;
  private readonly layers = new Map<string, Promise<Layer>>();
  private readonly manifests = splitter(globTest(MANIFESTS));
  private readonly bare: Layer = { added: EMPTY_TREE, home: EMPTY_TREE, mtime: Date.now() * 1000 };

  constructor(
    private readonly context: TrialContext,
    count: number,
  ) {
    this.many = new TesterPool(context, count);
    this.one = new TesterPool(context, 1, 'only');
  }

  manifestsOf(tree: Tree): string {
    return contentOf(this.manifests(tree).matched);
  }

  async test(order: Order, signal: AbortSignal): Promise<Outcome> {
    // Without a file system of its own each lane has another path, and an install may remember the one that it saw.
    const pool = order.recipe.setup && !this.context.provider.isolates ? this.one : this.many;
    const outcome = await pool.use(signal, (lane) => this.testIn(lane, order, signal));
    // What failed on a full disk must become no finding, and must not be kept for later audits.
    checkDisk(this.context.deps.run.path);
    return outcome;
  }

  async close(): Promise<void> {
    const { provider } = this.context;
    await Promise.all([this.one.close(), this.many.close()]);
    for (const name of this.layers.keys()) await provider.layers?.drop(name);
  }

  private async testIn(
    { spec, tester }: Lane,
    { files, own, recipe, hasTests }: Order,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const { task, deps } = this.context;
    let layer: Layer;
    try {
      layer = recipe.setup ? await this.layerFor(own, recipe.setup, spec, signal) : this.bare;
    } catch (error) {
      if (!(error instanceof ApplicationFailure)) throw error;
      return {
        tests: new Map(),
        gaps: [],
        unbuilt: error.message.split(/\. Its log|\n/, 1)[0]!,
        log: error.message,
        transient: true,
      };
    }
    const start = { files: underlay(touched(files, layer.mtime), layer.added), home: layer.home, layer: layer.name };
    return tester.withSandbox(start, (sandbox) =>
      runRecipe(recipe, { task, sandbox, folder: spec.folder, env: deps.env, signal, hasTests }),
    );
  }

  private async layerFor(own: Tree, command: string, spec: SandboxSpec, signal: AbortSignal): Promise<Layer> {
    const name = `${this.context.label}-${sha256(command + this.manifestsOf(own)).slice(0, 12)}`;
    // It may have failed for a fault of that commit's, which says nothing of this one.
    for (let made = this.layers.get(name); made; made = this.layers.get(name)) {
      const layer = await made.catch(() => null);
      if (layer) return layer;
    }
    const making = this.setUp(own, { name, command }, spec, signal).catch((error: unknown) => {
      this.layers.delete(name);
      throw error;
    });
    this.layers.set(name, making);
    return making;
  }

  private async setUp(
    own: Tree,
    { name, command }: { name: string; command: string },
    spec: SandboxSpec,
    signal: AbortSignal,
  ): Promise<Layer> {
    const { context } = this;
    context.deps.onProgress('Running setup for a new set of manifests');
    const { workspace, home } = await installOn(
      context,
      spec,
      own,
      { name: 'setup', command, layer: name, env: context.deps.env },
      signal,
    );
    const added = splitter((path) => nodeAt(own, path) === undefined)(workspace).matched;
    return { name: context.provider.layers && name, added, home, mtime: Date.now() * 1000 };
  }
}
