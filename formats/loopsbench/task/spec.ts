export const SOURCE_FORMATS = ['terminal-text', 'pytest-text', 'native-text', 'workspace-results-json'] as const;
type SourceFormat = (typeof SOURCE_FORMATS)[number];

/** Where a suite leaves its results. */
export interface ResultSource {
  format: SourceFormat;
  /** An absolute path in the tester's container. `terminal-text` is the suite's output, and has none. */
  path: string | null;
  required: boolean;
}

/** How the tests of one unit are known. */
export interface UnitTests {
  unit: string;
  /** What `test_unit[…]` or a folder of `tests/` may call it. */
  aliases: string[];
  /** The tests that its folder defines. */
  names: string[];
}

/** What the tester needs to know of a LoopsBench task. */
export interface LoopsBenchSpec {
  /** The path of run-tests.sh in the tester's container. */
  script: string;
  /** The variables of the compose file's `tester`. */
  env: Record<string, string>;
  sources: ResultSource[];
  /** One for each tested unit but the catch-all. */
  tests: UnitTests[];
  /** A tested unit that no other waits for. It answers for whatever belongs to no unit. */
  lastUnit: string;
}

export const WORKSPACE = '/workspace';
export const TESTS = '/tests';
export const BASE = '/task-assets/base';

declare module '../../../tasks/task.js' {
  interface TaskSpec {
    loopsbench?: LoopsBenchSpec;
  }
}
