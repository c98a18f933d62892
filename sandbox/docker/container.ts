import { realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type Docker from 'dockerode';
import type { Resources } from '../environment.js';
import { hiddenBelow } from '../hidden.js';
import { makePlaces, MOUNTED_PLACES, MOUNTED_TOOLS, PLACE_NAMES, type Places, type SandboxSpec } from '../sandbox.js';
import { tagFor } from './images.js';
import { KEEPER_PATH, KEEPER_SCRIPT } from './keeper-script.js';
import { labelsFor, LIFELINE } from './labels.js';
import { NODE_FOLDER } from './node-runtime.js';

export const DEFAULT_PROCESSES = 4096;
/** The keeper's processes and the relay's threads, which are not the command's to pay for. */
const OWN_PROCESSES = 16;
/** What root needs to work in the user's folders, and package managers to install files and to drop privileges. */
const CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'KILL', 'SETGID', 'SETUID'];

export const layerTag = (name: string): string => tagFor('pawl-layer', name);

export function placesOf({ workdir = MOUNTED_PLACES.workspace }: SandboxSpec): Places {
  return { ...MOUNTED_PLACES, workspace: workdir };
}

interface Surroundings {
  /** The host folder of the Node.js runtime. */
  node: string | undefined;
  /** What joins the services' network. */
  network: Docker.HostConfig | undefined;
}

/** How a sandbox's container is made. */
export function containerOptions(
  spec: SandboxSpec,
  image: string,
  around: Surroundings,
): Docker.ContainerCreateOptions {
  // Docker Desktop shows every file to its user as their own. On Linux, a file that root makes is root's.
  const handBack = process.platform === 'linux' && process.getuid?.() !== 0;
  return {
    ...LIFELINE,
    Image: spec.layer ? layerTag(spec.layer) : image,
    Entrypoint: ['/bin/sh', KEEPER_PATH],
    Cmd: ['keep', String(handBack), placesOf(spec).workspace],
    Env: Object.entries(spec.env ?? {}).map((entry) => entry.join('=')),
    User: '0:0',
    WorkingDir: '/',
    Labels: labelsFor(spec.label, 'sandbox'),
    Healthcheck: { Test: ['NONE'] },
    StopSignal: 'SIGKILL',
    HostConfig: {
      ...limits(spec.resources),
      ...(around.network ?? (spec.network ? {} : { NetworkMode: 'none' })),
      Mounts: mounts(spec, around.node),
      CapDrop: ['ALL'],
      CapAdd: [...CAPABILITIES, ...(spec.capabilities ?? [])],
      // Under SELinux or with remapped users, the places could not be used without changing them on the host.
      SecurityOpt: ['no-new-privileges', 'label=disable'],
      UsernsMode: 'host',
      Init: false,
      AutoRemove: true,
      LogConfig: { Type: 'none', Config: {} },
    },
  };
}

/**
 * A live container can write to no folder of the host's, so it keeps Docker's usual rights, such as `sudo`. It starts
 * offline unless it has services.
 */
export function liveContainerOptions(
  spec: SandboxSpec,
  image: string,
  around: Surroundings,
): Docker.ContainerCreateOptions {
  const { HostConfig, ...options } = containerOptions({ ...spec, network: false }, image, around);
  return {
    ...options,
    Cmd: ['keep', 'false', ''],
    HostConfig: {
      ...HostConfig,
      Mounts: HostConfig!.Mounts!.filter(({ ReadOnly }) => ReadOnly !== false),
      CapDrop: ['MKNOD'],
      SecurityOpt: ['label=disable'],
    },
  };
}

function limits({ cpus, memoryMb, processes = DEFAULT_PROCESSES }: Resources = {}): Docker.HostConfig {
  const bytes = memoryMb && Math.round(memoryMb * 2 ** 20);
  return {
    NanoCpus: cpus && Math.round(cpus * 1e9),
    Memory: bytes,
    MemorySwap: bytes,
    PidsLimit: processes + OWN_PROCESSES,
  };
}

function mounts(spec: SandboxSpec, node: string | undefined): Docker.MountSettings[] {
  const { folder, mounts: shown, hide, tools, binds = [] } = spec;
  const places = makePlaces(folder);
  const keeper = join(folder, 'keeper');
  writeFileSync(keeper, KEEPER_SCRIPT);
  const bind = (source: string, Target: string, ReadOnly = true): Docker.MountSettings => ({
    Type: 'bind',
    Source: realpathSync(source),
    Target,
    ReadOnly,
  });
  const masked = new Set(shown.flatMap((path) => hiddenBelow(path, hide)).filter((path) => !shown.includes(path)));
  return [
    ...PLACE_NAMES.map((name) => bind(places[name], placesOf(spec)[name], false)),
    ...binds.map(({ source, target }) => bind(source, target)),
    bind(keeper, KEEPER_PATH),
    ...(node ? [bind(node, NODE_FOLDER)] : []),
    ...(tools ? [bind(tools, MOUNTED_TOOLS)] : []),
    ...[...new Set(shown)].map((path) => bind(path, path)),
    ...[...masked].map((Target) => ({ Type: 'tmpfs' as const, Source: '', Target })),
  ];
}
