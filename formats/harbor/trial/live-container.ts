import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { shellWord } from '../../../agents/shell.js';
import { awakeMs } from '../../../sandbox/awake.js';
import { capture, type Captured } from '../../../sandbox/capture.js';
import { TooLarge, type LiveSandbox, type SandboxSpec } from '../../../sandbox/sandbox.js';
import { EMPTY_TREE, nodeAt, overlay, splitter, type Node, type Tree } from '../../../store/tree.js';
import { TestProxy } from '../../../sandbox/gateway/test-proxy.js';
import { proxyVariables } from '../../../sandbox/gateway/web-proxy.js';
import type { HarborSpec, HealthCheck, Startup } from '../task/spec.js';
import { fillVariables } from '../task/variables.js';
import { isGitPath } from '../../../tasks/stored.js';
import { permanentFailure } from '../../../activities/trial/failures.js';
import type { TrialContext } from '../../../activities/trial/context.js';

export const MAX_COPY_BYTES = 2 ** 30;
const DEFAULT_TIMEOUT_MS = 2 * 60 * 60 * 1000;
const LOG_FOLDERS = '/logs/agent /logs/verifier /logs/artifacts';

interface CommandOptions {
  /** `null` for the image's own. */
  user?: string | null;
  env?: Record<string, string>;
  timeoutMs?: number;
}

/** One container of a Harbor task, and the things that Pawl does in it. */
export class LiveContainer {
  /** The variables that lead commands to the proxy, while there is one. */
  private proxyEnv: Record<string, string> = {};

  private constructor(
    private readonly context: TrialContext,
    readonly sandbox: LiveSandbox,
    private readonly outputFile: string,
    /** Where the container's connections go in place of the agent's gateway. */
    private readonly route: { proxy?: TestProxy },
  ) {}

  static async open(
    context: TrialContext,
    spec: SandboxSpec,
    startup: Startup,
    signal: AbortSignal,
  ): Promise<LiveContainer> {
    const { provider, store, deps } = context;
    const { entrypoint, command, ready, files, healthCheck } = startup;
    const env = { ...spec.env, ...fillVariables(startup.env, deps.env) };
    await provider.reap(spec.label);
    const route: LiveContainer['route'] = {};
    const routed = (connection: Duplex): void =>
      (route.proxy?.accept ?? spec.onConnection ?? (() => connection.destroy()))(connection);
    const onConnection = hasAllowList(context.task.harbor!) ? routed : spec.onConnection;
    const sandbox = await provider.openLive!({
      ...spec,
      env,
      entrypoint,
      command,
      ready,
      onConnection,
      blobs: store.blobs,
    });
    const container = new LiveContainer(context, sandbox, join(spec.folder, 'output'), route);
    try {
      await container.asRoot(
        `mkdir -p ${shellWord(sandbox.workdir)} ${LOG_FOLDERS} && chmod 777 ${LOG_FOLDERS}`,
        signal,
      );
      if (files) await sandbox.put(await taskFiles(context, files), sandbox.workdir);
      if (healthCheck) await container.awaitHealth(healthCheck, null, signal);
      return container;
    } catch (error) {
      await sandbox.close().catch(() => undefined);
      throw error;
    }
  }

  /** Runs a command of the task's, in the working folder. */
  run(command: string, options: CommandOptions, signal: AbortSignal): Promise<Captured> {
    const { user = null, env, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    return capture(this.sandbox.as(user), command, {
      env: { ...this.proxyEnv, ...env },
      timeoutMs,
      signal,
      file: this.outputFile,
      repeatable: false,
    });
  }

  /** Lets the task's own commands reach these hosts, through a proxy, while `work` runs. */
  async withHosts<Result>(hosts: string[] | undefined, work: () => Promise<Result>): Promise<Result> {
    if (!hosts) return work();
    const proxy = (this.route.proxy = new TestProxy([...hosts, ...(this.context.settings.testerAllowHosts ?? [])]));
    this.proxyEnv = proxyVariables(this.sandbox.as(null).gatewayUrl!, Object.keys(this.context.task.services));
    try {
      return await work();
    } finally {
      [this.route.proxy, this.proxyEnv] = [undefined, {}];
      proxy.close();
    }
  }

  /** Runs a command that must succeed. */
  async require(name: string, command: string, options: CommandOptions, signal: AbortSignal): Promise<string> {
    const { exitCode, excerpt } = await this.run(command, options, signal);
    if (exitCode !== 0) throw permanentFailure(`${name} exited with code ${exitCode}`, excerpt);
    return excerpt;
  }

  /** Runs a command of Pawl's own, which needs no working folder. */
  async asRoot(command: string, signal: AbortSignal): Promise<string> {
    const options = { timeoutMs: DEFAULT_TIMEOUT_MS, signal, file: this.outputFile, repeatable: false };
    const { exitCode, excerpt } = await capture(this.sandbox.as('0', '/'), command, options);
    if (exitCode !== 0) throw permanentFailure(`in the task's container, this failed: ${command}`, excerpt);
    return excerpt;
  }

  /** Makes a folder hold these files and no others, for any user to use. */
  async replace(folder: string, files: Tree, signal: AbortSignal): Promise<void> {
    await this.asRoot(`rm -rf ${folder} && mkdir -m 777 ${folder}`, signal);
    await this.sandbox.put(forAnyUser(files), folder);
  }

  async awaitHealth(check: HealthCheck, user: string | null, signal: AbortSignal): Promise<void> {
    const graceEnds = awakeMs() + check.startPeriodMs;
    for (let failures = 0; ;) {
      const inGrace = awakeMs() < graceEnds;
      const { exitCode, excerpt } = await this.run(inBash(check.command), { user, timeoutMs: check.timeoutMs }, signal);
      if (exitCode === 0) return;
      if (!inGrace && ++failures >= check.retries) throw permanentFailure("the task's health check failed", excerpt);
      await setTimeout(inGrace ? check.startIntervalMs : check.intervalMs, undefined, { signal });
    }
  }

  /** The working folder, for the record alone: no score depends on it. It is empty if that is `/`, or too large. */
  async snapshot(): Promise<Tree> {
    if (/^\/+$/.test(this.sandbox.workdir)) return EMPTY_TREE;
    try {
      return splitter(isGitPath)(asTree(await this.sandbox.get(this.sandbox.workdir, MAX_COPY_BYTES))).rest;
    } catch (error) {
      if (error instanceof TooLarge) return EMPTY_TREE;
      throw error;
    }
  }
}

/** Folders of the task, each laid over the last. */
export async function taskFiles({ store, task }: TrialContext, ...folders: string[]): Promise<Tree> {
  const all = await store.trees.load(task.assets);
  return folders.map((folder) => asTree(nodeAt(all, folder))).reduce(overlay, EMPTY_TREE);
}

export function asTree(node: Node | null | undefined): Tree {
  return node?.kind === 'folder' ? node : EMPTY_TREE;
}

/** Harbor runs every command in bash, which therefore also reads a script that has no `#!` line. */
export function inBash(command: string): string {
  return `exec "$(command -v bash || echo sh)" -c ${shellWord(command)}`;
}

function hasAllowList({ startup, steps }: HarborSpec): boolean {
  return [startup, ...steps.flatMap(({ agent, verifier }) => [agent, verifier])].some(({ allowHosts }) => allowHosts);
}

function forAnyUser(tree: Tree): Tree {
  const open = (node: Node): Node => {
    if (node.kind === 'file') return { ...node, mode: node.mode | (node.mode & 0o100 ? 0o555 : 0o444) };
    return node.kind === 'folder' ? forAnyUser(node) : node;
  };
  const entries = new Map([...tree.entries].map(([name, node]) => [name, open(node)]));
  return { ...tree, mode: tree.mode | 0o555, entries };
}
