import { Graph, needsByPosition } from '../../dags/graph.js';
import type { Task } from '../../tasks/task.js';

/** In a carved task's folder. The agent never sees it. */
export const CARVING_FILE = 'carving.json';

/** Functions are named `path::name`. */
export interface CarvedUnit {
  id: string;
  needs: string[];
  functions: string[];
  /** Private functions, which leave no stub. */
  helpers: string[];
  tests: string[];
  /** Tests that need no carved code. */
  guards: string[];
  /** What `--model` wrote of it. */
  description?: string;
}

/** `from` is the prerequisite. Each test of `to` here fails when that function of `from` is a stub. */
export interface Edge {
  from: string;
  to: string;
  evidence: { test: string; function: string }[];
}

export type Commands = Pick<Task, 'setup' | 'build' | 'results' | 'reports' | 'testTimeoutMs'> & { suite: string };

/** A task by the names of its parts. With the project's files, it makes the same task again without running a test. */
export interface Carving {
  /** A folder's name, or a package with its version. */
  source: string;
  /** The checksum of a package's archive. */
  sha256?: string;
  commands: Commands;
  /** The globs that name the test files, if they are not the usual ones. */
  testFiles: string[];
  /** Built output and copies of the carved code. */
  removedFiles: string[];
  units: CarvedUnit[];
  /** The parts that stay the same, for each test whose name changes from run to run. */
  changingNames: Record<string, string[]>;
}

export type LeftOutReason = 'fails' | 'flaky' | 'needs-removed-file' | 'in-source' | 'order-dependent';

/** What `carving.json` holds. */
export interface CarvingReport extends Carving {
  format: 1;
  edges: Edge[];
  layers: number;
  width: number;
  leftOut: { test: string; reason: LeftOutReason }[];
  /** The functions that stay in the base, by the reason. */
  kept: { atImport: string[]; untested: string[]; unprobed: string[] };
  model: string | null;
  warnings: string[];
}

export function shapeOf(units: readonly CarvedUnit[]): Pick<CarvingReport, 'layers' | 'width'> {
  const sizes = new Graph(needsByPosition(units)).layers.map(({ length }) => length);
  return { layers: sizes.length, width: Math.max(...sizes) };
}
