import { join } from 'node:path';
import type { SandboxSpec } from '../../sandbox/sandbox.js';
import { Directory } from '../../store/directory.js';
import { nodeAt, treeOf } from '../../store/tree.js';
import type { Asset } from '../../tasks/task.js';
import type { TrialContext } from './context.js';

/** Copies files of the task out of the store, beside a sandbox's places, and has the sandbox show them read-only. */
export async function withAssets(
  { task, store }: TrialContext,
  spec: SandboxSpec,
  assets: readonly Asset[] = [],
): Promise<SandboxSpec> {
  if (assets.length === 0) return spec;
  const all = await store.trees.load(task.assets);
  // The engine would follow a link on the host, so one is never shown.
  const found = assets.flatMap(({ source, target }, index) => {
    const node = ['', '.'].includes(source) ? all : nodeAt(all, source);
    return node && node.kind !== 'link' ? [{ name: String(index), node, target }] : [];
  });
  const folder = join(spec.folder, 'assets');
  await new Directory(folder, store.blobs).restore(treeOf(found.map(({ name, node }) => [name, node])));
  return { ...spec, binds: found.map(({ name, target }) => ({ source: join(folder, name), target })) };
}
