import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import type { Blobs } from '../store/blobs.js';
import type { Node, Tree } from '../store/tree.js';
import type { Demands, Environment, EnvironmentOrder, Resources, Service } from './environment.js';

/** The folders that a sandbox may write to. `exchange` carries prompts, reports and signals between it and Pawl. */
export interface Places {
  workspace: string;
  home: string;
  tmp: string;
  exchange: string;
}

/** Where a sandbox that has a file system of its own shows the places, and the spec's `tools`. */
export const MOUNTED_PLACES: Places = { workspace: '/workspace', home: '/home/pawl', tmp: '/tmp', exchange: '/pawl' };
export const MOUNTED_TOOLS = '/.pawl/tools';
export const PLACE_NAMES = ['workspace', 'home', 'tmp', 'exchange'] as const;

export interface SandboxSpec {
  /** Marks all that the sandbox starts, so that it can be reaped after a crash. */
  label: string;
  /** The host folder that holds its places. */
  folder: string;
  network: boolean;
  /** Host paths to show, read-only and at the same path. */
  mounts: readonly string[];
  /** Host paths to keep out of sight, even where they lie below a path that is shown. */
  hide: readonly string[];
  /** What the provider's `prepare` gave. */
  environment: Environment;
  /** Starts from what `keepLayer` kept under this name. */
  layer?: string;
  /** By host name. They start fresh with the sandbox, are ready when it opens, and end with it. */
  services?: Readonly<Record<string, Service>>;
  resources?: Resources;
  /** These four are for a task whose image holds its start state, and only Docker has them. Where the workspace is: */
  workdir?: string;
  env?: Readonly<Record<string, string>>;
  capabilities?: readonly string[];
  /** Host paths, shown read-only. */
  binds?: readonly { source: string; target: string }[];
  /** A host folder with the agent's program, shown read-only. */
  tools?: string;
  /** Gets each connection that a command makes to the sandbox's `gatewayUrl`. */
  onConnection?: (connection: Duplex) => void;
}

export interface RunOptions {
  env?: Readonly<Record<string, string>>;
  /** Kills the command. */
  signal?: AbortSignal;
  onStdout: (chunk: Buffer) => void;
  /** Without it, standard error is merged into standard output. */
  onStderr?: (chunk: Buffer) => void;
}

export interface Sandbox {
  /** Its places, as commands see them. */
  readonly places: Places;
  /** Where commands find the spec's `tools`. */
  readonly tools: string;
  /** The path of a Node.js, 20 or later, that runs here whatever the image holds. It needs the spec's `onConnection`. */
  readonly node: string;
  /** `http://127.0.0.1:PORT`, if the spec has `onConnection`. */
  readonly gatewayUrl: string | null;
  /**
   * Runs a command in `sh`, in the workspace, and gives its exit code once every process that it started is dead.
   * It throws only if the sandbox itself fails.
   */
  run(command: string, options: RunOptions): Promise<number>;
  /** Holds every process still while `work` runs. */
  whilePaused<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Some text that differs once a command has left anything outside the places. With it, units may run side by side. */
  changesOutside?(): Promise<string>;
  /** Keeps what commands changed outside the places. Only a provider with `layers` has it. */
  keepLayer?(name: string): Promise<void>;
  close(): Promise<void>;
  /** In place of `close`, where that is slow: once no command runs, it may leave the rest to happen by itself, or to `reap`. */
  leave?(): Promise<void>;
}

export interface LiveSpec extends SandboxSpec {
  /** Holds the files that are copied in and out. */
  blobs: Blobs;
  /** These three replace the image's entry point, its idle command and its health check. */
  entrypoint?: string[];
  command?: string[];
  ready?: string;
}

/** A container that is wholly its image's: no host folder covers a part of it, and processes outlive their commands. */
export interface LiveSandbox {
  readonly workdir: string;
  /** For one user, or `null` for the image's. A command that is cut off takes only its process group with it. */
  as(user: string | null, folder?: string): Sandbox;
  /** Lays files, as root's, over a folder that exists. */
  put(files: Tree, folder: string): Promise<void>;
  /** What is at a path; `null` if nothing is. It throws a `TooLarge` beyond `maxBytes`. */
  get(path: string, maxBytes: number): Promise<Node | null>;
  /** Joins or leaves the outside network. It throws an `EnvironmentError` if it cannot. */
  setOnline(online: boolean): Promise<void>;
  close(): Promise<void>;
}

export class TooLarge extends Error {}

export interface SandboxProvider {
  readonly name: string;
  /** Whether commands are kept from the host's files, including the folders above their own. */
  readonly isolates: boolean;
  /** Whether commands run in a container image, with services and resource limits, and not on the host's toolchains. */
  readonly usesImages: boolean;
  /** Why it cannot be used on this machine, and what to do about that; `null` if it can. */
  probe(): Promise<string | null>;
  /** Which of these it is known not to meet on this machine, each as a sentence. It starts nothing. */
  unmet?(demands: Demands): Promise<string[]>;
  /** Pulls or builds the images, unless that is done. It throws an `EnvironmentError` if they cannot be had. */
  prepare(order: EnvironmentOrder): Promise<Environment>;
  open(spec: SandboxSpec): Promise<Sandbox>;
  /** Only Docker has it. */
  openLive?(spec: LiveSpec): Promise<LiveSandbox>;
  /** Present if commands can write outside the places. */
  readonly layers?: {
    has(name: string): Promise<boolean>;
    /** Gives false if there is no such layer. */
    copy(name: string, to: string): Promise<boolean>;
    drop(name: string): Promise<void>;
  };
  /** Ends whatever still carries this label. */
  reap(label: string): Promise<void>;
}

export function placesIn(folder: string): Places {
  return {
    workspace: join(folder, 'workspace'),
    home: join(folder, 'home'),
    tmp: join(folder, 'tmp'),
    exchange: join(folder, 'exchange'),
  };
}

/** An earlier command may have removed a place or locked itself out of one, which must not fail the sandbox. */
export function makePlaces(folder: string): Places {
  const places = placesIn(folder);
  for (const place of [places.workspace, places.home, places.tmp, places.exchange]) {
    mkdirSync(place, { recursive: true });
    const { mode } = statSync(place);
    if ((mode & 0o700) !== 0o700) chmodSync(place, mode | 0o700);
  }
  return places;
}
