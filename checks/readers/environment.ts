/**
 * Variables that make plain commands name their tests. None is set for colour or terminal width: the readers need
 * neither, and the code under test may act on both.
 */
export const READER_ENV: Record<string, string> = {
  // Either flag is enough by itself, so a command may undo one with its own -q or -r.
  PYTEST_ADDOPTS: '-v -rfEpxX',
  // A plain -v would also make `go build` and `go run` talk. -count=1 keeps results out of Go's cache.
  GOFLAGS: '-test.v=true -count=1',
  // Without the first, jest-junit leaves out a file that fails to load.
  JEST_JUNIT_REPORT_TEST_SUITE_ERRORS: 'true',
  JEST_JUNIT_SUITE_NAME: '{filepath}',
  JEST_JUNIT_CLASSNAME: '{classname}',
  JEST_JUNIT_TITLE: '{title}',
  JEST_JUNIT_ANCESTOR_SEPARATOR: ' > ',
};
