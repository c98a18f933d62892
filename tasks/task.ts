export const RESULT_FORMATS = ['auto', 'junit', 'tap', 'pytest', 'go', 'cargo', 'exit-code'] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

export interface Unit {
  id: string;
  /** What the agent knows it by, in file names, claims and plans, where that is not its id. */
  slug?: string;
  title?: string;
  /** A unit without one is never shown to the agent, and needs no claim. */
  requirement: string | null;
  /** Ids of its direct prerequisites, each once. */
  needs: string[];
  /** Ids of the ancestors whose tests stop being obligations once this unit is shown. */
  retires?: string[];
  /** Globs over the files that the unit is about. */
  scope: string[];
  /** An untested unit passes whenever its prerequisites do. */
  tested: boolean;
  /** The unit's own command; `null` if it is untested or picks its tests from the task's `suite`. */
  test: string | null;
  /** Globs over the names of the `suite`'s tests. */
  match: string[];
}

export function slugOf(unit: { id: string; slug?: string }): string {
  return unit.slug ?? unit.id;
}

/** A file or folder of the task, by its path in the task's folder, and where a container shows it. */
export interface Asset {
  source: string;
  target: string;
}

/** For a task whose image holds the start state. */
export interface Container {
  /** The folder of the image that becomes the workspace; `null` for the image's own working folder. */
  workdir: string | null;
  env: Record<string, string>;
  /** Linux capabilities beyond the usual ones. */
  capabilities: string[];
  resources: { cpus?: number; memoryMb?: number };
  /** Read-only, in the tester's container. */
  testerAssets: Asset[];
  /** What `oracle` runs in place of applying patches, with these files, read-only, in its container. */
  solution: { command: string; assets: Asset[] } | null;
}

/** A program that runs beside the sandboxes, such as a database. */
export interface Service {
  image: string;
  env?: Record<string, string>;
  command?: string[];
  /** A shell command that exits 0, in the service, once it is ready. */
  ready?: string;
}

/** An image to build. Paths are absolute. */
export interface Dockerfile {
  path: string;
  context: string;
  args?: Record<string, string>;
  /** Left out of the context, so that `COPY . .` cannot show them to the agent. */
  secrets: string[];
}

/** All that Pawl needs to know of a task, but its files. It is plain JSON. */
export interface TaskSpec {
  id: string;
  /** The name of its format, which may declare a field of its own here. */
  format: string;
  instruction: string;
  /** A requirement is shown only in the rounds after its prerequisites were claimed. */
  staged?: true;
  container?: Container;
  category: string | null;
  tags: string[];
  image: string | null;
  /** By host name. */
  services: Record<string, Service>;
  setup: string | null;
  build: string | null;
  /** Run only for `--feedback lint`. */
  lint?: string;
  suite: string | null;
  results: ResultFormat;
  /** Globs over the workspace that name JUnit XML reports. */
  reports: string[];
  testTimeoutMs: number;
  agentTimeMs: number | null;
  protect: string[];
  ignore: string[];
  /** In the order that the task lists them. */
  units: Unit[];
}

/** A task on disk. Paths are absolute, and `null` where the task has no such folder. */
export interface Task extends TaskSpec {
  folder: string;
  base: string | null;
  hidden: string | null;
  dockerfile: Dockerfile | null;
  /** For each service whose image is built, by its host name. */
  serviceBuilds?: Record<string, Dockerfile>;
  /** The path of each unit's reference patch, for the units that have one. */
  gold: Map<string, string>;
  /** A solution's files, for a task whose gold is not patches. */
  goldFolder?: string;
  /** The folder of the workspace that holds `hidden`'s files, if that is not its root. */
  hiddenAt?: string;
  /** What is not stored: globs over each of its folders, and names at the top of `base`. */
  leftOut?: { everywhere: string[]; ofBase: string[] };
  /** Where its lock is kept, if Pawl may write in its folder. */
  lockFile?: string;
  /** What a user should know of how it was read. */
  warnings?: string[];
}

/** What a format reads from a task's folder. */
export type TaskAsRead = Omit<Task, 'id' | 'folder' | 'format'>;

/** Marks a task that was carved from a library, whose answer may therefore be public. */
export const CARVED_TAG = 'carved';
