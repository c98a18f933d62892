import { join } from 'node:path';
import { shellWord } from '../../agents/shell.js';
import { capture } from '../../sandbox/capture.js';
import { MOUNTED_PLACES, placesIn, type SandboxSpec } from '../../sandbox/sandbox.js';
import { Directory } from '../../store/directory.js';
import { EMPTY_TREE, type Tree } from '../../store/tree.js';
import { isGitPath } from '../../tasks/stored.js';
import { permanentFailure } from './failures.js';
import type { Side, TrialContext } from './context.js';

const INSTALL_TIMEOUT_MS = 2 * 60 * 60 * 1000;

interface Left {
  workspace: Tree;
  home: Tree;
}

/** Runs the task's `setup` on its base, and gives the folders that it leaves. */
export async function runSetup(context: TrialContext, side: Side, signal: AbortSignal): Promise<Left> {
  const { store, task } = context;
  const base = await store.trees.load(task.base);
  if (!task.setup && !task.container) return { workspace: base, home: EMPTY_TREE };

  const spec = await context.bareSpec(side, signal);
  return task.setup
    ? installOn(context, spec, base, { name: 'setup', command: task.setup, layer: context.layer }, signal)
    : leftBy(context, spec, base, () => copyOutOfImage(context, spec, signal));
}

export function installOn(
  context: TrialContext,
  spec: SandboxSpec,
  files: Tree,
  step: SetupCommand,
  signal: AbortSignal,
  store = context.store,
): Promise<Left> {
  return leftBy({ provider: context.provider, store }, spec, files, () => install(context, spec, step, signal));
}

async function leftBy(
  { provider, store }: Pick<TrialContext, 'provider' | 'store'>,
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
async function copyOutOfImage(context: TrialContext, spec: SandboxSpec, signal: AbortSignal): Promise<void> {
  const folder = shellWord(spec.workdir ?? MOUNTED_PLACES.workspace);
  const command = `[ ! -d ${folder} ] || cp -a ${folder}/. .`;
  await runOnce(context, { ...spec, workdir: '/.pawl/start' }, { name: 'start-state', command }, signal);
}

/** A sandbox with the task's services, and with what `setup` installed outside its folders. */
export async function startingSpec(context: TrialContext, side: Side, signal: AbortSignal): Promise<SandboxSpec> {
  const { provider, task, layer } = context;
  const spec = { ...(await context.bareSpec(side, signal)), services: task.services };
  if (!provider.layers || !task.setup) return spec;
  // A layer is an image in one engine, so a trial that has moved to another must make it again.
  if (!(await provider.layers.has(layer))) await runSetup(context, { ...side, folder: `${side.folder}-setup` }, signal);
  return { ...spec, layer };
}

interface SetupCommand {
  /** Of its log. */
  name: string;
  command: string;
  env?: Record<string, string>;
  layer?: string;
}

/** Runs a command with the network, and keeps what it installs as a layer where the sandbox has those. */
export function install(
  context: TrialContext,
  spec: SandboxSpec,
  step: SetupCommand,
  signal: AbortSignal,
): Promise<void> {
  return runOnce(context, { ...spec, network: true, services: {} }, step, signal);
}

async function runOnce(
  context: TrialContext,
  spec: SandboxSpec,
  { name, command, layer, env }: SetupCommand,
  signal: AbortSignal,
): Promise<void> {
  const sandbox = await context.provider.open(spec);
  try {
    const file = join(spec.folder, 'output');
    const { exitCode, cutOff, excerpt } = await capture(sandbox, command, {
      env,
      timeoutMs: INSTALL_TIMEOUT_MS,
      signal,
      file,
    });
    const log = `${context.address}/logs/${name}.log`;
    await context.store.files.write(log, excerpt);
    if (cutOff) throw permanentFailure(`${name} reached its ${cutOff} limit. Its log is ${log}`, excerpt);
    if (exitCode !== 0) throw permanentFailure(`${name} exited with code ${exitCode}. Its log is ${log}`, excerpt);
    if (layer) await sandbox.keepLayer?.(layer);
  } finally {
    await sandbox.close();
  }
}
