/** A task, whatever its format. */
export interface Task {
  /** Its folder's name. */
  id: string;
  /** `pawl`, `loopsbench`, `harbor`, `slopcodebench` or `prd`. */
  format: string;
  /** Absolute. */
  folder: string;
  instruction: string;
  category: string | null;
  tags: string[];
  /** In the order that the task lists them. */
  units: Unit[];
  /** What a user should know of how it was read. */
  warnings: string[];
}

interface Unit {
  id: string;
  /** A unit without one is never shown to the agent. */
  requirement: string | null;
  /** Ids of its direct prerequisites. */
  needs: string[];
  /** Globs over the files that the unit is about. */
  scope: string[];
  /** An untested unit passes whenever its prerequisites do. */
  tested: boolean;
}
