import type { TrialContext } from '../../activities/trial/context.js';
import { installOn } from '../../activities/trial/setup.js';
import type { SandboxSpec } from '../../sandbox/sandbox.js';
import { sha256 } from '../../store/blobs.js';
import { globTest } from '../../store/globs.js';
import { contentOf } from '../../store/manifests.js';
import { EMPTY_TREE, nodeAt, splitter, type Tree } from '../../store/tree.js';
import { FAILED } from '../../tasks/history/projects/contain-failures.js';
import { MANIFESTS } from '../../tasks/history/projects/index.js';
import type { Layer, SetupCache } from './setup-cache.js';

/** What a `--setup` command of another ecosystem is likely to read. */
const OTHER_MANIFESTS = ['*.lock', '*.lockb', 'Gemfile', '*.gemspec', 'composer.json', 'Pipfile'];

/** Runs `setup` once for each set of manifests, and shares what it leaves among the testers. */
export class SetupLayers {
  private readonly layers = new Map<string, Promise<Layer>>();
  private readonly manifests = splitter(globTest([...MANIFESTS, ...OTHER_MANIFESTS]));
  private readonly empty: Layer = { added: EMPTY_TREE, home: EMPTY_TREE, mtime: Date.now() * 1000 };

  constructor(
    private readonly context: TrialContext,
    private readonly signal: AbortSignal,
    private readonly cache: SetupCache | null,
  ) {}

  /** Equal for projects that have the same manifests, and the same version of each script that the command calls. */
  versionOf(project: Tree, command: string | null): string {
    const words = command?.split(/[\s;&|()<>='"]+/).map((word) => word.replace(/^\.\//, '')) ?? [];
    const scripts = [...words, ...(words.includes('make') ? ['Makefile'] : [])].flatMap((word) => {
      const node = nodeAt(project, word);
      return node?.kind === 'file' ? [node.blob] : [];
    });
    return contentOf(this.manifests(project).matched) + scripts.join('');
  }

  /** Projects with the same `version` share a layer. */
  async of(project: Tree, version: string, command: string | null, spec: SandboxSpec): Promise<Layer> {
    if (!command) return this.empty;
    const name = `${this.context.label}-${sha256(command + version).slice(0, 12)}`;
    // Another commit's setup may have failed for a fault of its own, which says nothing of this one.
    for (let pending = this.layers.get(name); pending; pending = this.layers.get(name)) {
      const layer = await pending.catch(() => null);
      if (layer) return layer;
    }
    const installing = this.cachedOrNew(project, version, command, name, spec).catch((error: unknown) => {
      this.layers.delete(name);
      throw error;
    });
    this.layers.set(name, installing);
    return installing;
  }

  async close(): Promise<void> {
    if (!this.cache) for (const name of this.layers.keys()) await this.context.provider.layers?.drop(name);
  }

  private async cachedOrNew(
    project: Tree,
    version: string,
    command: string,
    name: string,
    spec: SandboxSpec,
  ): Promise<Layer> {
    const { cache, context } = this;
    if (!cache) return this.install(project, command, name, spec);
    const key = await cache.keyOf([command, version, context.provider.isolates || spec.folder]);
    const known = await cache.get(key);
    if (known) return known;
    const layer = await this.install(project, command, `setup-${key.slice(0, 24)}`, spec);
    // A project's setup that failed may work next time.
    if (!nodeAt(layer.home, `${FAILED}/setup`)) await cache.put(key, layer);
    return layer;
  }

  private async install(project: Tree, command: string, name: string, spec: SandboxSpec): Promise<Layer> {
    const { context, signal } = this;
    context.deps.onProgress('Running setup for a new set of manifests');
    const step = { name: 'setup', command, layer: name, env: context.deps.env };
    const { workspace, home } = await installOn(context, spec, project, step, signal, this.cache?.store);
    const added = splitter((path) => nodeAt(project, path) === undefined)(workspace).matched;
    return { name: context.provider.layers && name, added, home, mtime: Date.now() * 1000 };
  }
}
