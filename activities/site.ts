import { lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SandboxProvider, SandboxSpec } from '../sandbox/sandbox.js';
import { sha256 } from '../store/blobs.js';
import { remove } from '../store/disk.js';
import { globTest } from '../store/globs.js';
import type { Store } from '../store/store.js';
import type { PathTest } from '../store/tree.js';
import type { StoredTask } from '../tasks/stored.js';
import type { TrialRecord } from '../traces/record.js';
import type { TrialSettings } from '../traces/settings.js';
import type { Deps } from './deps.js';
import { lastingFailure } from './failures.js';

/** One trial on this worker: its task, its fold, and the folders and sandboxes that are its own. */
export class Site {
  readonly store: Store;
  readonly settings: TrialSettings;
  readonly provider: SandboxProvider;
  readonly isIgnored: PathTest;
  readonly agentSpec: SandboxSpec;
  readonly testerSpec: SandboxSpec;
  private readonly workFolder: string;

  private constructor(
    readonly deps: Deps,
    readonly address: string,
    /** It stays current, since this worker's appends fold into it. */
    readonly record: TrialRecord,
    readonly task: StoredTask,
  ) {
    const { run, sandboxes, taskFolders } = deps;
    this.store = run.store;
    this.settings = record.header.settings;
    this.isIgnored = globTest(task.ignore);
    const provider = sandboxes.find(({ name }) => name === this.settings.sandbox);
    if (!provider) throw lastingFailure(`this worker has no sandbox named ${this.settings.sandbox}`);
    this.provider = provider;

    const label = sha256(join(run.path, address)).slice(0, 24);
    this.workFolder = privateFolder(join(run.path, 'work', address));
    // Test runners look for settings in the folders above, which must not be the user's project.
    const testerFolder = provider.isolates
      ? join(this.workFolder, 'tester')
      : privateFolder(join(tmpdir(), `pawl-${label}`));
    const shared = { network: false, hide: [run.path, ...taskFolders] };
    this.agentSpec = {
      ...shared,
      label: `${label}-agent`,
      folder: join(this.workFolder, 'agent'),
      mounts: this.settings.mounts,
    };
    this.testerSpec = { ...shared, label: `${label}-tester`, folder: testerFolder, mounts: [] };
  }

  static async open(deps: Deps, address: string): Promise<Site> {
    const record = await deps.run.trace(address).read();
    return new Site(deps, address, record, await deps.run.store.blobs.getJson<StoredTask>(record.header.task.stored));
  }

  /** The agent's folders stay until the trial is scored, so that `resume` finds them as they were. */
  async clear(): Promise<void> {
    await this.provider.reap(this.agentSpec.label);
    await this.provider.reap(this.testerSpec.label);
    await remove(this.testerSpec.folder);
    const { stop } = this.record.standing;
    if (stop !== null && stop !== 'error') await remove(this.workFolder);
  }
}

function privateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const stats = lstatSync(path);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) throw lastingFailure(`${path} is not yours: remove it`);
  return realpathSync(path);
}
