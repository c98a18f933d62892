import { AGENT_TESTS, requirementFiles, REQUIREMENTS } from '../../agents/workspace-contract.js';
import { contentOf } from '../../store/manifests.js';
import { EMPTY_TREE, overlay, splitter, treeOf, underlay, type FileNode, type Tree } from '../../store/tree.js';
import type { EventBody } from '../../traces/events.js';
import { isBookkeeping } from './bookkeeping.js';
import { isolatedStart } from './isolated-start.js';
import { installProgram } from './program.js';
import { runSetup } from './setup.js';
import type { TrialContext } from './context.js';

/** Makes the starting layer of both sandboxes, and the snapshot that becomes checkpoint 0. */
export async function prepare(context: TrialContext, signal: AbortSignal): Promise<EventBody[]> {
  if (context.hooks.prepare) return context.hooks.prepare(signal);
  const { trees } = context.store;
  const environment = await context.environment(signal);
  await installProgram(context, environment.platform);
  const { isolatedFrom } = context.task;
  const layer = await (isolatedFrom
    ? isolatedStart(context, isolatedFrom, signal)
    : runSetup(context, context.tester, signal));
  // An image that holds the start state holds its own wording of the requirements too, but not the graph.
  const merge = context.task.container && !context.settings.showGraph ? underlay : overlay;
  const given = overlay(
    await contractFiles(context),
    context.format.showsTests ? await trees.load(context.task.hidden) : EMPTY_TREE,
  );
  const workspace = merge(splitter(isBookkeeping)(layer.workspace).rest, given);
  const snapshot = splitter(context.isIgnored)(workspace).rest;
  return [
    await context.preparedEvent(workspace, layer.home, environment),
    { type: 'snapshot', trigger: 'start', tree: await trees.save(snapshot), content: contentOf(snapshot) },
  ];
}

/** One time for every file, so that not even the times give away an order. */
async function contractFiles({ shownTask, settings, store, hooks }: TrialContext): Promise<Tree> {
  const mtime = Date.now() * 1000;
  if (hooks.prompt) return treeOf([[AGENT_TESTS, treeOf([], mtime)]]);
  const files: [string, FileNode][] = [];
  for (const [name, text] of requirementFiles(shownTask, settings)) {
    files.push([name, { kind: 'file', mode: 0o644, mtime, blob: await store.blobs.put(text) }]);
  }
  const requirements = [REQUIREMENTS, treeOf(files, mtime)] as const;
  // A format with a prompt of its own for workers says where their tests go.
  return treeOf(hooks.workerPrompt ? [requirements] : [requirements, [AGENT_TESTS, treeOf([], mtime)]]);
}
