import { join } from 'node:path';
import { AGENT_TESTS, CLAIMS, PLANS, requirementFile, REQUIREMENTS } from '../agents/workspace-contract.js';
import { capture } from '../sandbox/capture.js';
import { placesIn } from '../sandbox/sandbox.js';
import { Directory } from '../store/directory.js';
import { contentOf } from '../store/manifests.js';
import { EMPTY_TREE, overlay, splitter, treeOf, type FileNode, type Tree } from '../store/tree.js';
import { isGitPath } from '../tasks/stored.js';
import type { EventBody } from '../traces/events.js';
import { lastingFailure } from './failures.js';
import type { Site } from './site.js';

const SETUP_TIMEOUT_MS = 2 * 60 * 60 * 1000;

/** What the agent keeps in its workspace for Pawl or for itself, rather than for the tests. */
export function isBookkeeping(path: string): boolean {
  return isGitPath(path) || path === PLANS || path === CLAIMS;
}

/** Makes the starting layer of both sandboxes, and the snapshot that becomes checkpoint 0. */
export async function prepare(site: Site, signal: AbortSignal): Promise<EventBody[]> {
  const { trees } = site.store;
  const base = await trees.load(site.task.base);
  const layer = site.task.setup
    ? await runSetup(site, site.task.setup, base, signal)
    : { workspace: base, home: EMPTY_TREE };
  const workspace = overlay(splitter(isBookkeeping)(layer.workspace).rest, await contractFiles(site));
  const snapshot = splitter(site.isIgnored)(workspace).rest;
  return [
    { type: 'prepared', workspace: await trees.save(workspace), home: await trees.save(layer.home) },
    { type: 'snapshot', trigger: 'start', tree: await trees.save(snapshot), content: contentOf(snapshot) },
  ];
}

async function runSetup(
  site: Site,
  command: string,
  base: Tree,
  signal: AbortSignal,
): Promise<{ workspace: Tree; home: Tree }> {
  const { provider, store, testerSpec } = site;
  const places = placesIn(testerSpec.folder);
  const [workspace, home] = [new Directory(places.workspace, store.blobs), new Directory(places.home, store.blobs)];
  await provider.reap(testerSpec.label);
  await workspace.restore(base);
  await home.restore(EMPTY_TREE);

  const sandbox = await provider.open({ ...testerSpec, network: true });
  try {
    const file = join(testerSpec.folder, 'output');
    const { exitCode, cutOff, excerpt } = await capture(sandbox, command, {
      timeoutMs: SETUP_TIMEOUT_MS,
      signal,
      file,
    });
    const log = `${site.address}/logs/setup.log`;
    await store.files.write(log, excerpt);
    if (cutOff) throw lastingFailure(`setup reached its ${cutOff} limit. Its log is ${log}`, excerpt);
    if (exitCode !== 0) throw lastingFailure(`setup exited with code ${exitCode}. Its log is ${log}`, excerpt);
  } finally {
    await sandbox.close();
  }
  return { workspace: await workspace.scan(isGitPath), home: await home.scan() };
}

/** One time for every file, so that not even the times give away an order. */
async function contractFiles({ task, store }: Site): Promise<Tree> {
  const mtime = Date.now() * 1000;
  const files: [string, FileNode][] = [];
  for (const { name, text } of task.units.map(requirementFile).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    files.push([name, { kind: 'file', mode: 0o644, mtime, blob: await store.blobs.put(text) }]);
  }
  return treeOf([
    [REQUIREMENTS, treeOf(files, mtime)],
    [AGENT_TESTS, treeOf([], mtime)],
  ]);
}
