import { lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { commandAgent } from '../../agents/command.js';
import { loadAgentModule } from '../../agents/module.js';
import { noop } from '../../agents/noop.js';
import { oracle } from '../../agents/oracle.js';
import type { Spending } from '../../dags/spending.js';
import { EnvironmentError, type BuildOrder, type Environment } from '../../sandbox/environment.js';
import type { ModelCall } from '../../sandbox/gateway/types.js';
import type { SandboxProvider, SandboxSpec } from '../../sandbox/sandbox.js';
import { sha256 } from '../../store/blobs.js';
import { Directory } from '../../store/directory.js';
import { remove } from '../../store/disk.js';
import { globTest } from '../../store/globs.js';
import { seesAllProcesses } from '../../store/proc.js';
import type { Storage } from '../../store/storage.js';
import type { Store } from '../../store/store.js';
import type { PathTest, Tree } from '../../store/tree.js';
import { stopTrustingEvents } from '../../store/tree-stamps.js';
import type { StoredBuild, StoredTask } from '../../tasks/stored.js';
import type { EventOf } from '../../traces/events.js';
import type { TrialRecord } from '../../traces/record.js';
import type { TrialSettings } from '../../traces/settings.js';
import { isBookkeeping } from './bookkeeping.js';
import type { Deps } from './deps.js';
import { named, permanentFailure } from './failures.js';
import type { TrialFormat, TrialHooks } from './hooks.js';

/** The agent's or the tester's. The two never share a sandbox. */
export type Side = Pick<SandboxSpec, 'label' | 'folder'>;

/** One trial on this worker: its task, its record, and the folders and sandboxes that are its own. */
export class TrialContext {
  readonly store: Store;
  readonly settings: TrialSettings;
  readonly provider: SandboxProvider;
  readonly format: TrialFormat;
  /** Where the format does things its own way. */
  hooks: TrialHooks = {};
  readonly isIgnored: PathTest;
  readonly label: string;
  /** The trial's address, and the name of what its `setup` left. A parallel agent's context shares both. */
  readonly trial: string;
  readonly layer: string;
  readonly agentSide: Side;
  readonly tester: Side;
  readonly workFolder: string;
  /** Pawl's own calls that no event holds yet. They were paid for, so they wait here if their work fails. */
  readonly graderCalls: ModelCall[] = [];
  private prepared: Environment | undefined;

  private constructor(
    readonly deps: Deps,
    readonly address: string,
    /** It stays current, since each event that this worker appends is applied to it. */
    readonly record: TrialRecord,
    readonly task: StoredTask,
    readonly agent: Agent,
    /** Throws if the trial has gone to another worker. */
    readonly fence: () => Promise<void>,
    /** For a parallel agent: its trial's context, and what the other agents have spent. */
    readonly within?: { context: TrialContext; spent(): Spending },
  ) {
    const { run, sandboxes } = deps;
    this.store = { ...run.store, files: fenced(run.store.files, fence) };
    this.settings = record.header.settings;
    this.isIgnored = globTest(task.ignore);
    this.provider = named(sandboxes, this.settings.sandbox, 'sandbox');
    if (this.provider.usesImages && !seesAllProcesses()) stopTrustingEvents();
    this.format = named(deps.formats, task.format, 'task format');
    this.label = sha256(join(run.path, address)).slice(0, 24);
    this.trial = within?.context.trial ?? address;
    this.layer = within?.context.layer ?? this.label;
    this.workFolder = privateFolder(join(run.path, 'work', address));
    // Test runners look for settings in the folders above, which must not be the user's project.
    const testerFolder = this.provider.isolates
      ? join(this.workFolder, 'tester')
      : privateFolder(join(tmpdir(), `pawl-${this.label}`));
    this.agentSide = { label: `${this.label}-agent`, folder: join(this.workFolder, 'agent') };
    this.tester = { label: `${this.label}-tester`, folder: testerFolder };
  }

  static async open(
    deps: Deps,
    address: string,
    fence = () => Promise.resolve(),
    within?: TrialContext['within'],
  ): Promise<TrialContext> {
    const record = await deps.run.trace(address).read();
    const task = within?.context.task ?? (await deps.run.store.blobs.getJson<StoredTask>(record.header.task.stored!));
    const context = new TrialContext(
      deps,
      address,
      record,
      task,
      await agentOf(record.header.settings, deps),
      fence,
      within,
    );
    context.hooks = (await context.format.open?.(context)) ?? {};
    return context;
  }

  /** Pulls or builds the images the first time. */
  async environment(signal: AbortSignal): Promise<Environment> {
    if (this.within) return this.within.context.environment(signal);
    const { task, settings, store } = this;
    const buildOf = ({ key, path, args, context }: StoredBuild): BuildOrder => ({
      key,
      dockerfile: path,
      args,
      writeContext: async (folder) => new Directory(folder, store.blobs).restore(await store.trees.load(context)),
    });
    const build = task.dockerfile && !settings.image ? buildOf(task.dockerfile) : null;
    const serviceBuilds = Object.entries(task.serviceBuilds ?? {});
    const order = {
      image: settings.image ?? task.image,
      build,
      platform: settings.platform ?? null,
      services: task.services,
      serviceBuilds: new Map(serviceBuilds.map(([name, stored]) => [name, buildOf(stored)])),
    };
    try {
      return (this.prepared ??= await this.provider.prepare({ ...order, signal, onProgress: this.deps.onProgress }));
    } catch (error) {
      throw error instanceof EnvironmentError ? permanentFailure(error.message) : error;
    }
  }

  /** A sandbox with no network, no services and nothing of the host's. */
  async bareSpec(side: Side, signal: AbortSignal): Promise<SandboxSpec> {
    const { run, taskFolders } = this.deps;
    // Beside this run's store are other runs', with the same hidden tests.
    const hide = [run.path, ...taskFolders, ...(run.location?.startsWith('/') ? [dirname(run.location)] : [])];
    const { container } = this.task;
    const environment = await this.environment(signal);
    const resources = { ...container?.resources, ...this.settings.resources };
    const own = container && {
      workdir: container.workdir ?? environment.workdir,
      env: container.env,
      capabilities: container.capabilities,
    };
    return { ...side, ...own, environment, resources, network: false, mounts: [], hide };
  }

  /** The oracle and noop call no model, and run only the task's own code. */
  get hasRealAgent(): boolean {
    return this.agent !== oracle && this.agent !== noop;
  }

  /** The task as far as the agent is shown it in the newest round. */
  get shownTask(): StoredTask {
    const { task, record } = this;
    return task.staged ? { ...task, units: task.units.filter((unit) => record.isShown(unit)) } : task;
  }

  /** Whether a path is left out of snapshots. */
  readonly isLeftOut: PathTest = (path, isFolder) => isBookkeeping(path) || this.isIgnored(path, isFolder);

  /** The event that names the starting layer. */
  async preparedEvent(workspace: Tree, home: Tree, { image }: Environment): Promise<EventOf<'prepared'>> {
    const { trees } = this.store;
    const agentVersion = this.agent.program?.version ?? this.settings.custom?.version;
    return {
      type: 'prepared',
      workspace: await trees.save(workspace),
      home: await trees.save(home),
      image: image ?? undefined,
      agentVersion,
    };
  }

  takeGraderCalls(): EventOf<'grader-calls'>[] {
    const calls = this.graderCalls.splice(0);
    const cost = calls.reduce((sum, call) => sum + (call.cost ?? 0), 0);
    return calls.length > 0 ? [{ type: 'grader-calls', calls, cost }] : [];
  }

  /** The agent's folders stay until the trial is scored, so that `resume` finds them as they were. */
  async clear({ forGood }: { forGood: boolean }): Promise<void> {
    await this.provider.reap(this.agentSide.label);
    await this.provider.reap(this.tester.label);
    await remove(this.tester.folder);
    if (!forGood) return;
    await remove(this.workFolder);
    for (const layer of [this.agentSide.label, this.label]) await this.provider.layers?.drop(layer);
  }
}

/** Blobs need no fence: they are named by their content, and only an event gives one any meaning. */
function fenced(files: Storage, fence: () => Promise<void>): Storage {
  const write: Storage['write'] = (key, bytes) => fence().then(() => files.write(key, bytes));
  return Object.assign(Object.create(files) as Storage, { write });
}

async function agentOf({ agent, custom, agentModule }: TrialSettings, { agents }: Deps): Promise<Agent> {
  if (custom) return commandAgent(agent, custom.command);
  return agentModule ? loadAgentModule(agentModule) : named(agents, agent, 'agent');
}

export function privateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const stats = lstatSync(path);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.())
    throw permanentFailure(`${path} is not yours: remove it`);
  return realpathSync(path);
}
