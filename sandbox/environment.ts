/** What programs must be built for, in Node's words. In Docker it is the container's, which need not be the host's. */
export interface Platform {
  os: string;
  arch: string;
}

/** A program that runs beside a sandbox, such as a database. */
export interface Service {
  image: string;
  env?: Record<string, string>;
  command?: string[];
  /** A shell command that exits 0, in the service, once it is ready. By default, its health check or its ports say so. */
  ready?: string;
}

export interface Resources {
  cpus?: number;
  memoryMb?: number;
  processes?: number;
}

export interface BuildOrder {
  /** Equal for equal builds, so that one is done once. */
  key: string;
  /** Writes the context to this folder. It is called only if the build is not cached. */
  writeContext: (folder: string) => Promise<void>;
  /** From the context. */
  dockerfile: string;
  args?: Record<string, string>;
}

export interface EnvironmentOrder {
  image: string | null;
  build: BuildOrder | null;
  /** As Docker writes it: `linux/amd64`. */
  platform: string | null;
  services: Readonly<Record<string, Service>>;
  /** For the services whose images are built, and not pulled. */
  serviceBuilds?: ReadonlyMap<string, BuildOrder>;
  signal: AbortSignal;
  onProgress: (text: string) => void;
}

/** What a task will ask of a sandbox. */
export interface Demands {
  /** The text of each, by its path. */
  dockerfiles: ReadonlyMap<string, string>;
  network: boolean;
}

/** What sandboxes start from. */
export interface Environment {
  /** The image's id; `null` for the host's toolchains. */
  image: string | null;
  platform: Platform;
  /** The image's own working folder, unless that is `/`. */
  workdir?: string;
  hasVolumes?: boolean;
}

export const HOST_ENVIRONMENT: Environment = { image: null, platform: { os: process.platform, arch: process.arch } };

/** A fault that another try would only repeat, such as a missing image or a failing build. */
export class EnvironmentError extends Error {}
