import {
  AGENT_TESTS,
  CLAIMS,
  PLANS,
  requirementFile,
  REQUIREMENTS,
  requirementsOf,
} from '../agents/workspace-contract.js';
import { contentOf } from '../store/manifests.js';
import { EMPTY_TREE, overlay, splitter, treeOf, underlay, type FileNode, type Tree } from '../store/tree.js';
import { isGitPath } from '../tasks/stored.js';
import type { EventBody } from '../traces/events.js';
import { prepareLive, rethrowLasting } from './live-plan.js';
import { installProgram } from './program.js';
import { runSetup } from './setup.js';
import type { Site } from './site.js';

/** What the agent keeps in its workspace for Pawl or for itself, rather than for the tests. */
export function isBookkeeping(path: string): boolean {
  return isGitPath(path) || path === PLANS || path === CLAIMS;
}

/** Makes the starting layer of both sandboxes, and the snapshot that becomes checkpoint 0. */
export async function prepare(site: Site, signal: AbortSignal): Promise<EventBody[]> {
  if (site.task.harbor) return prepareLive(site, signal).catch(rethrowLasting);
  const { trees } = site.store;
  const { image, platform } = await site.environment(signal);
  await installProgram(site, platform);
  const layer = await runSetup(site, site.tester, signal);
  // An image that holds the start state holds its own wording of the requirements too.
  const merge = site.task.container ? underlay : overlay;
  // A PRD task's criteria are for the agent to read, though the tester keeps its own copy.
  const given = overlay(await contractFiles(site), site.task.prd ? await trees.load(site.task.hidden) : EMPTY_TREE);
  const workspace = merge(splitter(isBookkeeping)(layer.workspace).rest, given);
  const snapshot = splitter(site.isIgnored)(workspace).rest;
  return [
    {
      type: 'prepared',
      workspace: await trees.save(workspace),
      home: await trees.save(layer.home),
      image: image ?? undefined,
      agentVersion: site.agent.program?.version ?? site.settings.custom?.version,
    },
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
