import { placesIn, type Sandbox, type SandboxProvider, type SandboxSpec } from '../sandbox/sandbox.js';
import type { Blobs } from '../store/blobs.js';
import { Directory } from '../store/directory.js';
import { remove } from '../store/disk.js';
import type { Tree } from '../store/tree.js';
import type { TaskSpec } from '../tasks/task.js';
import { CommandBench, type Bench } from './bench.js';
import { LoopsBenchBench } from './loopsbench/bench.js';
import type { TestReader } from './own-reader.js';
import { TestCommands } from './test-command.js';

export interface TesterParts {
  task: TaskSpec;
  blobs: Blobs;
  provider: SandboxProvider;
  spec: SandboxSpec;
  /** The home folder as `setup` left it. */
  home: Tree;
  readers?: readonly TestReader[];
}

/** Files and units in, verdicts out. It keeps its copy between snapshots, and rewrites only what differs. */
export class Tester {
  private readonly workspace: Directory;
  private readonly home: Directory;

  constructor(private readonly parts: TesterParts) {
    const places = placesIn(parts.spec.folder);
    this.workspace = new Directory(places.workspace, parts.blobs);
    this.home = new Directory(places.home, parts.blobs);
  }

  withBench<Result>(files: Tree, signal: AbortSignal, work: (bench: Bench) => Promise<Result>): Promise<Result> {
    const { task, spec, readers } = this.parts;
    const { folder } = spec;
    return this.withSandbox({ files }, (sandbox) =>
      work(
        task.loopsbench
          ? new LoopsBenchBench(task.loopsbench, { sandbox, folder, timeoutMs: task.testTimeoutMs, signal })
          : new CommandBench(task, new TestCommands(task, sandbox, folder, signal, {}, readers)),
      ),
    );
  }

  /** Runs `work` on exactly these files, with nothing that earlier tests left behind. */
  async withSandbox<Result>(
    { files, home = this.parts.home, layer = this.parts.spec.layer }: { files: Tree; home?: Tree; layer?: string },
    work: (sandbox: Sandbox) => Promise<Result>,
  ): Promise<Result> {
    const { provider, spec } = this.parts;
    const { tmp, exchange } = placesIn(spec.folder);
    await provider.reap(spec.label);
    await this.workspace.restore(files);
    await this.home.restore(home);
    await remove(tmp);
    await remove(exchange);

    const sandbox = await provider.open({ ...spec, layer });
    try {
      return await work(sandbox);
    } finally {
      await sandbox.close();
    }
  }
}
