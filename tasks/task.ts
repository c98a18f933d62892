export const RESULT_FORMATS = ['auto', 'junit', 'tap', 'pytest', 'go', 'cargo', 'exit-code'] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

export interface Unit {
  id: string;
  requirement: string;
  /** Ids of its direct prerequisites, each once. */
  needs: string[];
  /** Globs over the files that the unit is about. */
  scope: string[];
  /** An untested unit passes whenever its prerequisites do. */
  tested: boolean;
  /** The unit's own command; `null` if it is untested or picks its tests from the task's `suite`. */
  test: string | null;
  /** Globs over the names of the `suite`'s tests. */
  match: string[];
}

/** All that Pawl needs to know of a task, but its files. It is plain JSON. */
export interface TaskSpec {
  id: string;
  instruction: string;
  category: string | null;
  tags: string[];
  setup: string | null;
  build: string | null;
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
  /** The path of each unit's reference patch, for the units that have one. */
  gold: Map<string, string>;
}
