import type { Group } from './groups.js';

/** Where the tester's workspace holds the tests, as upstream's does. */
export const TESTS = '.evaluation_tests';
/** Two virtual environments, so that a solution's packages cannot clash with the tests'. */
export const SOLUTION_ENV = '$HOME/.local';
export const TESTS_ENV = '$HOME/.pawl-tests';

export interface Stage {
  name: string;
  /** For each test. */
  timeoutSeconds: number | null;
  env: Record<string, string>;
  includesPriorTests: boolean;
}

/** What a SlopCodeBench problem has beyond other tasks. */
export interface ProblemSpec {
  entryFile: string;
  /** The problem's own pytest markers. */
  markers: [marker: string, group: Group][];
  /** One for each unit, in the same order. */
  stages: Stage[];
}

export function testFileOf({ name }: Pick<Stage, 'name'>): string {
  return `test_${name}.py`;
}

declare module '../../tasks/task.js' {
  interface TaskSpec {
    slopCodeBench?: ProblemSpec;
  }
}
