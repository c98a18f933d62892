import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { isWithin, onPath } from '../store/paths.js';
import { namespaceAdvice } from './apparmor.js';
import { HOST_ENVIRONMENT } from './environment.js';
import { hiddenBelow } from './hidden.js';
import { startOnHost } from './host-command.js';
import { familyOf, killAll, killLabelled, LABEL_VARIABLE, processAt, whileStopped } from './processes.js';
import { listenInFolder, listenOnLoopback, type Listener } from './relay/listener.js';
import { relayToSocket } from './relay/programs.js';
import {
  makePlaces,
  MOUNTED_PLACES as PLACES,
  MOUNTED_TOOLS,
  PLACE_NAMES,
  type RunOptions,
  type Sandbox,
  type SandboxProvider,
  type SandboxSpec,
} from './sandbox.js';
import { SYSTEM_FOLDERS, toolchainEnv, toolchainPaths } from './toolchains.js';

const ISOLATION = [
  '--unshare-all',
  '--die-with-parent',
  '--new-session',
  '--cap-drop',
  'ALL',
  '--hostname',
  'localhost',
];

const GATEWAY_SOCKET = '/.pawl/gateway';
const NO_RELAY = 'the relay to the gateway did not start';
/** Starts the relay, waits for its first line, and becomes the command. */
const RELAYED = `(env -i "$1" --v8-pool-size=1 -e "$2" 2>/dev/null &) | read -r _ || { echo ${NO_RELAY}; exit 1; }; exec /bin/sh -c "$3"`;

/** Linux namespaces around the host's toolchains, which are read-only. Each command gets namespaces of its own. */
export const bubblewrap: SandboxProvider = {
  name: 'bubblewrap',
  isolates: true,
  usesImages: false,

  async probe() {
    if (process.platform !== 'linux') return 'it runs on Linux only';
    const bwrap = onPath('bwrap');
    if (!bwrap) return 'bwrap is not on PATH: install the bubblewrap package';
    // Some systems forbid user namespaces, and only running it shows that.
    const trial = await execa(bwrap, [...ISOLATION, '--ro-bind', '/', '/', '--proc', '/proc', 'true'], {
      reject: false,
    });
    return trial.failed ? `bwrap cannot start (${trial.stderr.trim()}): ${await namespaceAdvice(bwrap)}` : null;
  },

  prepare: () => Promise.resolve(HOST_ENVIRONMENT),
  open: async (spec) => new BubblewrapSandbox(onPath('bwrap') ?? 'bwrap', spec, await listenFor(spec)),
  reap: killLabelled,
};

class BubblewrapSandbox implements Sandbox {
  readonly places = PLACES;
  readonly tools = MOUNTED_TOOLS;
  readonly node = process.execPath;
  readonly gatewayUrl: string | null;
  private readonly options: string[];
  /** The `bwrap` of each running command. */
  private readonly running = new Set<number | undefined>();

  constructor(
    private readonly program: string,
    private readonly spec: SandboxSpec,
    private readonly gateway: Listener | undefined,
  ) {
    this.gatewayUrl = gateway?.url ?? null;
    this.options = [...ISOLATION, ...(spec.network ? ['--share-net'] : []), ...fileSystem(spec, gateway?.socket)];
  }

  async run(command: string, options: RunOptions): Promise<number> {
    const { folder, label, network } = this.spec;
    makePlaces(folder);
    const env = { ...toolchainEnv(PLACES, network), ...options.env, [LABEL_VARIABLE]: label };
    let lastOutput = '';
    const noting = (pass: (chunk: Buffer) => void) => (chunk: Buffer) => {
      lastOutput = chunk.toString('utf8', 0, 500);
      pass(chunk);
    };
    const script = this.gateway?.socket
      ? [RELAYED, 'sh', this.node, relayToSocket(GATEWAY_SOCKET), command]
      : [command];
    const started = startOnHost(
      [this.program, ...this.options, '--json-status-fd', '3', '/bin/sh', '-c', ...script],
      { folder, cwd: folder, env },
      { ...options, onStdout: noting(options.onStdout), onStderr: options.onStderr && noting(options.onStderr) },
    );
    const { child } = started;
    this.running.add(child.pid);
    const status = text(child.stdio[3] as Readable).catch(() => '');
    const exitCode = await started.exitCode.finally(() => this.running.delete(child.pid));

    // The namespace's first process dies with bwrap, and is gone only when all the others are.
    const first = Number(/"child-pid": (\d+)/.exec(await status)?.[1]);
    await killAll(() => (first ? [processAt(first)].filter((process) => process !== undefined) : []));
    await started.drain();
    const ran = (await status).includes('"exit-code"') && lastOutput.trim() !== NO_RELAY;
    if (ran || options.signal?.aborted) return exitCode;
    throw new Error(`bubblewrap failed with exit code ${exitCode}: ${lastOutput.trim()}`);
  }

  whilePaused<Result>(work: () => Promise<Result>): Promise<Result> {
    return whileStopped(() => familyOf(({ parent }) => this.running.has(parent)), work);
  }

  /** All else that a command can write to ends with it. */
  changesOutside(): Promise<string> {
    return Promise.resolve('');
  }

  close(): Promise<void> {
    this.gateway?.close();
    return killAll(() => (this.running.size > 0 ? familyOf(({ pid }) => this.running.has(pid)) : []));
  }
}

async function listenFor({ folder, network, onConnection }: SandboxSpec): Promise<Listener | undefined> {
  if (!onConnection) return undefined;
  makePlaces(folder);
  return network ? listenOnLoopback(onConnection) : listenInFolder(folder, onConnection);
}

function fileSystem({ folder, network, mounts, hide, tools }: SandboxSpec, socket: string | undefined): string[] {
  const places = makePlaces(folder);
  const system = SYSTEM_FOLDERS.filter((path) => existsSync(path));
  const links = system.filter((path) => lstatSync(path).isSymbolicLink());
  const shown = [...system.filter((path) => !links.includes(path)), ...toolchainPaths(network), ...mounts];
  const masked = shown.flatMap((path) => hiddenBelow(path, hide));
  // A path that the user asked for shows even below a masked one, so the deeper of two always comes later.
  const layers = [
    ...masked.map((path) => ({ path, option: ['--tmpfs', path] })),
    ...shown.map((path) => ({ path, option: ['--ro-bind', path, path] })),
  ].sort((a, b) => a.path.length - b.path.length);
  // A folder that has been used may hold links, which the host must not follow.
  if (readdirSync(places.tmp).length === 0) for (const path of shown) makeMountPoint(path, places.tmp);
  return [
    ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/run', '--tmpfs', '/var/tmp'],
    ...PLACE_NAMES.flatMap((name) => ['--bind', places[name], PLACES[name]]),
    ...links.flatMap((path) => ['--symlink', readlinkSync(path), path]),
    ...(tools ? ['--ro-bind', tools, MOUNTED_TOOLS] : []),
    ...(socket ? ['--ro-bind', socket, GATEWAY_SOCKET] : []),
    ...identityFiles(folder),
    ...layers.flatMap(({ option }) => option),
    ...(network || socket ? writableShims(shown, folder) : []),
    ...['--remount-ro', '/', '--chdir', PLACES.workspace],
  ];
}

/**
 * The sandbox's /tmp is a folder of the host's, in which bwrap would make this mount point during the first command.
 * The tester would take it for something that a test left behind, and stop running units side by side.
 */
function makeMountPoint(path: string, tmp: string): void {
  if (!isWithin(path, PLACES.tmp)) return;
  const point = join(tmp, relative(PLACES.tmp, path));
  mkdirSync(statSync(path).isDirectory() ? point : dirname(point), { recursive: true });
  if (!existsSync(point)) writeFileSync(point, '');
}

/** Under pyenv, `pip install` ends by rewriting the shims, and fails if it cannot. So it gets a copy to rewrite. */
function writableShims(shown: readonly string[], folder: string): string[] {
  const managers = shown.filter((path) => /\/\.?(pyenv|rbenv|asdf)$/.test(path) && existsSync(join(path, 'shims')));
  return managers.flatMap((manager) => {
    const copy = join(folder, `shims-of-${basename(manager)}`);
    if (!existsSync(copy)) cpSync(join(manager, 'shims'), copy, { recursive: true, verbatimSymlinks: true });
    return ['--bind', copy, join(manager, 'shims')];
  });
}

/** Java and ssh find the home folder through these rather than through `$HOME`. */
function identityFiles(folder: string): string[] {
  const [uid, gid] = [process.getuid!(), process.getgid!()];
  const files = {
    passwd: `pawl:x:${uid}:${gid}::${PLACES.home}:/bin/sh\n`,
    group: `pawl:x:${gid}:\n`,
    hosts: '127.0.0.1 localhost\n::1 localhost\n',
  };
  return Object.entries(files).flatMap(([name, content]) => {
    writeFileSync(join(folder, name), content);
    return ['--ro-bind', join(folder, name), `/etc/${name}`];
  });
}
