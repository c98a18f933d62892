/** What may be told of a checkpoint. Nothing of a sealed unit is in it, so no wording can let that out. */
export interface CheckpointFindings {
  /** Released units only. */
  units: UnitFinding[];
  /** `null` where the task has no such command, or it was not asked for. */
  build: CommandFinding | null;
  lint: CommandFinding | null;
}

export interface UnitFinding {
  /** What the agent knows it by; `null` for a unit without a requirement. */
  slug: string | null;
  state: 'passing' | 'failing' | 'flaky' | 'regressed';
  /** Only those that the chosen tier shows. */
  failures: TestFailure[];
  /** Set if it fails outside its tests, and the chosen tier shows that. */
  fault?: { kind: 'build' | 'time' | 'crash'; output?: string };
}

export interface TestFailure {
  name: string;
  /** Whether it had passed. */
  regressed: boolean;
  /** False if it was skipped, or never reported. */
  ran: boolean;
  output?: string;
}

export interface CommandFinding {
  passes: boolean;
  /** From a run without hidden files; `null` if that run had no complaint. */
  output: string | null;
}
