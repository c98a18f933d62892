import { AGENT_TESTS, requirementFile, REQUIREMENTS, requirementsOf } from '../agents/workspace-contract.js';
import { contentOf } from '../store/manifests.js';
import { EMPTY_TREE, overlay, splitter, treeOf, underlay, type FileNode, type Tree } from '../store/tree.js';
import type { EventBody } from '../traces/events.js';
import { isBookkeeping } from './bookkeeping.js';
import { prepareLive, rethrowLasting } from './harbor/live-plan.js';
import { installProgram } from './program.js';
import { runSetup } from './setup.js';
import type { Site } from './site.js';

/** Makes the starting layer of both sandboxes, and the snapshot that becomes checkpoint 0. */
export async function prepare(site: Site, signal: AbortSignal): Promise<EventBody[]> {
  if (site.task.harbor) return prepareLive(site, signal).catch(rethrowLasting);
  const { trees } = site.store;
  const environment = await site.environment(signal);
  await installProgram(site, environment.platform);
  const layer = await runSetup(site, site.tester, signal);
  // An image that holds the start state holds its own wording of the requirements too.
  const merge = site.task.container ? underlay : overlay;
  // A PRD task's criteria are for the agent to read, though the tester keeps its own copy.
  const given = overlay(await contractFiles(site), site.task.prd ? await trees.load(site.task.hidden) : EMPTY_TREE);
  const workspace = merge(splitter(isBookkeeping)(layer.workspace).rest, given);
  const snapshot = splitter(site.isIgnored)(workspace).rest;
  return [
    await site.preparedEvent(workspace, layer.home, environment),
    { type: 'snapshot', trigger: 'start', tree: await trees.save(snapshot), content: contentOf(snapshot) },
  ];
}

/** One time for every file, so that not even the times give away an order. */
async function contractFiles({ task, store }: Site): Promise<Tree> {
  const mtime = Date.now() * 1000;
  const files: [string, FileNode][] = [];
  for (const { name, text } of requirementsOf(task)
    .map(requirementFile)
    .sort((a, b) => (a.name < b.name ? -1 : 1))) {
    files.push([name, { kind: 'file', mode: 0o644, mtime, blob: await store.blobs.put(text) }]);
  }
  if (task.format === 'prd' || task.format === 'procedure') return treeOf([[AGENT_TESTS, treeOf([], mtime)]]);
  return treeOf([
    [REQUIREMENTS, treeOf(files, mtime)],
    [AGENT_TESTS, treeOf([], mtime)],
  ]);
}
