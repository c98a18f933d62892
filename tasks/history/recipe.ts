/** The name of the one test that a script counts as, if it prints no results and succeeds. */
export const WHOLE_SCRIPT = 'the test script exits 0';

/** One test command. Commands run in `sh`, from the repository's root. */
export interface Suite {
  /** In a monorepo, the package that its tests are named by. Otherwise empty. */
  package: string;
  command: string;
  /** Globs that name its JUnit XML reports, if it does not write `$PAWL_REPORT`. */
  reports: string[];
}

/** How one commit of a project is tested. */
export interface Recipe {
  /** Fetches dependencies, and is the one step with the network. What it leaves must suit other commits too. */
  setup: string | null;
  /** The programs for which `setup` prepares, such as `npm`, when a user's own test command calls them. */
  tools: string[];
  build: string | null;
  suites: Suite[];
  /** Projects and tests that were seen and are not run, each as a sentence that says why. */
  leftOut?: string[];
}

/** The files of one commit. */
export interface ProjectFiles {
  paths: readonly string[];
  read(path: string): Promise<string>;
}
