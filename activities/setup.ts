import { join } from 'node:path';
import { shellWord } from '../agents/shell.js';
import { capture } from '../sandbox/capture.js';
import { MOUNTED_PLACES, placesIn, type SandboxSpec } from '../sandbox/sandbox.js';
import { Directory } from '../store/directory.js';
import { EMPTY_TREE, type Tree } from '../store/tree.js';
import { isGitPath } from '../tasks/stored.js';
import { lastingFailure } from './failures.js';
import type { Side, Site } from './site.js';

const INSTALL_TIMEOUT_MS = 2 * 60 * 60 * 1000;

interface Left {
  workspace: Tree;
  home: Tree;
}

/** Runs the task's `setup` on its base, and gives the folders that it leaves. */
export async function runSetup(site: Site, side: Side, signal: AbortSignal): Promise<Left> {
  const { store, task } = site;
  const base = await store.trees.load(task.base);
  if (!task.setup && !task.container) return { workspace: base, home: EMPTY_TREE };

  const spec = await site.bareSpec(side, signal);
  return task.setup
    ? installOn(site, spec, base, { name: 'setup', command: task.setup, layer: site.layer }, signal)
    : leftBy(site, spec, base, () => copyOutOfImage(site, spec, signal));
}

export function installOn(
  site: Site,
  spec: SandboxSpec,
  files: Tree,
  errand: Errand,
  signal: AbortSignal,
): Promise<Left> {
  return leftBy(site, spec, files, () => install(site, spec, errand, signal));
}

async function leftBy(
  { provider, store }: Site,
  spec: SandboxSpec,
  files: Tree,
  work: () => Promise<void>,
): Promise<Left> {
  const places = placesIn(spec.folder);
  const [workspace, home] = [new Directory(places.workspace, store.blobs), new Directory(places.home, store.blobs)];
  await provider.reap(spec.label);
  await workspace.restore(files);
  await home.restore(EMPTY_TREE);
  await work();
  return { workspace: await workspace.scan(isGitPath), home: await home.scan() };
}

/** The workspace covers the image's own folder, so it is mounted elsewhere while that is copied into it. */
async function copyOutOfImage(site: Site, spec: SandboxSpec, signal: AbortSignal): Promise<void> {
  const folder = shellWord(spec.workdir ?? MOUNTED_PLACES.workspace);
  const command = `[ ! -d ${folder} ] || cp -a ${folder}/. .`;
  await runOnce(site, { ...spec, workdir: '/.pawl/start' }, { name: 'start-state', command }, signal);
}

/** A sandbox with the task's services, and with what `setup` installed outside its folders. */
export async function startingSpec(site: Site, side: Side, signal: AbortSignal): Promise<SandboxSpec> {
  const { provider, task, layer } = site;
  const spec = { ...(await site.bareSpec(side, signal)), services: task.services };
  if (!provider.layers || !task.setup) return spec;
  // A layer is an image in one engine, so a trial that has moved to another must make it again.
  if (!(await provider.layers.has(layer))) await runSetup(site, { ...side, folder: `${side.folder}-setup` }, signal);
  return { ...spec, layer };
}

interface Errand {
  /** Of its log. */
  name: string;
  command: string;
  env?: Record<string, string>;
  layer?: string;
}

/** Runs a command with the network, and keeps what it installs as a layer where the sandbox has those. */
export function install(site: Site, spec: SandboxSpec, errand: Errand, signal: AbortSignal): Promise<void> {
  return runOnce(site, { ...spec, network: true, services: {} }, errand, signal);
}

async function runOnce(
  site: Site,
  spec: SandboxSpec,
  { name, command, layer, env }: Errand,
  signal: AbortSignal,
): Promise<void> {
  const sandbox = await site.provider.open(spec);
  try {
    const file = join(spec.folder, 'output');
    const { exitCode, cutOff, excerpt } = await capture(sandbox, command, {
      env,
      timeoutMs: INSTALL_TIMEOUT_MS,
      signal,
      file,
    });
    const log = `${site.address}/logs/${name}.log`;
    await site.store.files.write(log, excerpt);
    if (cutOff) throw lastingFailure(`${name} reached its ${cutOff} limit. Its log is ${log}`, excerpt);
    if (exitCode !== 0) throw lastingFailure(`${name} exited with code ${exitCode}. Its log is ${log}`, excerpt);
    if (layer) await sandbox.keepLayer?.(layer);
  } finally {
    await sandbox.close();
  }
}
