import { join } from 'node:path';
import { HOST_ENVIRONMENT } from './environment.js';
import { startOnHost } from './host-command.js';
import { familyOf, killLabelled, LABEL_VARIABLE, labelled, whileStopped } from './processes.js';
import { listenOnLoopback, type Listener } from './relay/listener.js';
import {
  makePlaces,
  type Places,
  type RunOptions,
  type Sandbox,
  type SandboxProvider,
  type SandboxSpec,
} from './sandbox.js';
import { toolchainEnv } from './toolchains.js';

/** Runs the command beside a watchdog, which kills its process group when descriptor 3 closes: when Pawl dies. */
const WATCHED = '( (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & ); exec sh -c "$1" 3<&-';

/** Plain processes on the host. They get their own folders and a cleared environment, but nothing isolates them. */
export const local: SandboxProvider = {
  name: 'local',
  isolates: false,
  usesImages: false,
  probe: () => Promise.resolve(process.platform === 'win32' ? 'it needs a POSIX shell: run Pawl under WSL' : null),
  prepare: () => Promise.resolve(HOST_ENVIRONMENT),
  open: async (spec) => new LocalSandbox(spec, spec.onConnection && (await listenOnLoopback(spec.onConnection))),
  reap: killLabelled,
};

class LocalSandbox implements Sandbox {
  readonly places: Places;
  readonly tools: string;
  readonly node = process.execPath;
  readonly gatewayUrl: string | null;
  /** Commands whose processes may not all be dead. */
  private unfinished = 0;

  constructor(
    private readonly spec: SandboxSpec,
    private readonly gateway: Listener | undefined,
  ) {
    this.tools = spec.tools ?? join(spec.folder, 'tools');
    this.gatewayUrl = gateway?.url ?? null;
    this.places = makePlaces(spec.folder);
  }

  async run(command: string, options: RunOptions): Promise<number> {
    const { folder, label, network } = this.spec;
    const env = {
      ...toolchainEnv(makePlaces(folder), network),
      // If the workspace loses its repository, git must not find the user's above it.
      GIT_CEILING_DIRECTORIES: folder,
      ...options.env,
      [LABEL_VARIABLE]: label,
    };
    const started = startOnHost(
      ['/bin/sh', '-c', WATCHED, 'sh', command],
      { folder, cwd: this.places.workspace, env },
      options,
    );
    this.unfinished++;
    try {
      return await started.exitCode;
    } finally {
      // The group holds those that cleared their environment; the label finds those that left the group.
      killGroup(started.child.pid);
      started.child.stdio[3]?.destroy();
      await killLabelled(label);
      this.unfinished--;
      await started.drain();
    }
  }

  whilePaused<Result>(work: () => Promise<Result>): Promise<Result> {
    return whileStopped(() => familyOf(labelled(this.spec.label)), work);
  }

  async close(): Promise<void> {
    this.gateway?.close();
    if (this.unfinished > 0) await killLabelled(this.spec.label);
  }
}

function killGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, 'SIGKILL');
  } catch {
    // The group is already empty.
  }
}
