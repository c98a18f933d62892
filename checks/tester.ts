import { join } from 'node:path';
import { placesIn, type Sandbox, type SandboxProvider, type SandboxSpec } from '../sandbox/sandbox.js';
import type { Blobs } from '../store/blobs.js';
import { entryAt } from '../store/confined.js';
import { Directory } from '../store/directory.js';
import { remove } from '../store/disk.js';
import type { Tree } from '../store/tree.js';
import type { TaskSpec } from '../tasks/task.js';
import { CommandSession, type TestSession } from './session.js';
import { fingerprint } from './leftovers.js';
import type { TestReader } from './own-reader.js';
import { Pace } from './pace.js';
import { SideBySide, type Lane } from './side-by-side.js';
import { TestCommands } from './test-command.js';
import { inTurn } from './turns.js';

/** A session that runs all of a task's tests at once. `folder` is the sandbox's, on the host. */
export type OpenSuite = (place: {
  sandbox: Sandbox;
  folder: string;
  timeoutMs: number;
  signal: AbortSignal;
}) => TestSession;

export interface TesterParts {
  task: TaskSpec;
  blobs: Blobs;
  provider: SandboxProvider;
  spec: SandboxSpec;
  /** The home folder as `setup` left it. */
  home: Tree;
  /** In place of the units' own commands. */
  suite?: OpenSuite;
  readers?: readonly TestReader[];
  /** Units run side by side while fewer test commands than this run in the process. */
  cores?: number;
  /** Set if a later process will test in the same folders, and need not copy again what is there. */
  keepsFolders?: boolean;
}

interface Contents {
  files: Tree;
  home?: Tree;
  layer?: string;
}

/** Files and units in, verdicts out. It keeps its copies between snapshots, and rewrites only what differs. */
export class Tester {
  private readonly directories = new Map<string, Directory>();
  /** Whether all that carries its label is known to have ended. It is not at first, nor after a failure. */
  private isQuiet = false;

  constructor(
    private readonly parts: TesterParts,
    private readonly pace = new Pace(),
  ) {
    const { task, spec, cores = 1 } = parts;
    // A suite is one command, and nothing shows what a unit has left in a service.
    const hasServices = Object.keys(spec.services ?? {}).length > 0;
    if (cores < 2 || task.units.length < 2 || task.suite !== null || hasServices) pace.oneByOne = true;
  }

  async withSession<Result>(
    files: Tree,
    signal: AbortSignal,
    work: (session: TestSession) => Promise<Result>,
  ): Promise<Result> {
    const { task, spec, suite, cores = 1 } = this.parts;
    const place = { folder: spec.folder, timeoutMs: task.testTimeoutMs, signal };
    if (suite) return this.withSandbox({ files }, (sandbox) => work(suite({ ...place, sandbox })));
    return this.alone(() => {
      const session = new SideBySide((index) => this.openLane(index, files, signal), this.pace, cores);
      const inTurns: TestSession = {
        expect: (units) => session.expect(units),
        run: (unit) => this.inTurn(signal, () => session.run(unit)),
      };
      return work(inTurns).finally(() => session.close());
    });
  }

  withSandbox<Result>(contents: Contents, work: (sandbox: Sandbox) => Promise<Result>): Promise<Result> {
    return this.alone(async () => {
      const sandbox = await this.open(this.parts.spec.folder, contents);
      return work(sandbox).finally(() => sandbox.close());
    });
  }

  inTurn<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    return inTurn(this.parts.provider, signal, work);
  }

  close(): void {
    if (this.parts.keepsFolders) for (const directory of this.directories.values()) directory.saveStatCache();
  }

  private async alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const { provider, spec } = this.parts;
    if (!this.isQuiet) await provider.reap(spec.label);
    this.isQuiet = false;
    const result = await work();
    this.isQuiet = true;
    return result;
  }

  private async openLane(index: number, files: Tree, signal: AbortSignal): Promise<Lane> {
    const { task, spec, readers } = this.parts;
    const folder = index === 0 ? spec.folder : join(spec.folder, `beside-${index}`);
    const sandbox = await this.open(folder, { files });
    return {
      session: new CommandSession(task, new TestCommands(task, sandbox, folder, signal, {}, readers)),
      fingerprint: () => fingerprint(sandbox, folder, task.reports),
      close: () => sandbox.leave?.() ?? sandbox.close(),
    };
  }

  /** A sandbox with exactly these files, and nothing that earlier tests left behind. */
  private async open(folder: string, contents: Contents): Promise<Sandbox> {
    const { provider, spec } = this.parts;
    const { files, home = this.parts.home, layer = spec.layer } = contents;
    const places = placesIn(folder);
    await this.directoryAt(places.home).restore(home);
    await remove(places.tmp);
    await remove(places.exchange);
    const restoring = this.directoryAt(places.workspace).restore(files);
    if (!this.canStartMeanwhile || !entryAt(places.workspace)?.isDirectory()) await restoring;
    const opening = provider.open({ ...spec, folder, layer });
    const [restored, opened] = await Promise.allSettled([restoring, opening]);
    if (restored.status === 'rejected' && opened.status === 'fulfilled') await opened.value.close();
    return restoring.then(() => opening);
  }

  /** A container is slow to start, and may do so during a restore, unless that could remove one of its mount points. */
  private get canStartMeanwhile(): boolean {
    const { environment, workdir, binds = [], mounts } = this.parts.spec;
    return environment.image !== null && !environment.hasVolumes && !workdir && binds.length + mounts.length === 0;
  }

  private directoryAt(path: string): Directory {
    const { blobs, keepsFolders } = this.parts;
    const directory =
      this.directories.get(path) ?? (keepsFolders ? Directory.reopened(path, blobs) : new Directory(path, blobs));
    this.directories.set(path, directory);
    return directory;
  }
}
