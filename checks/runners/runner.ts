/**
 * Makes one test runner write a report that its tests' output cannot reach. The report is in the form that the
 * runner's text reader knows, so a test has the same name whichever of the two is read.
 */
export interface Runner {
  /** The `results` format of its reports. */
  format: 'tap' | 'pytest' | 'go' | 'cargo';
  /** Shell scripts that run in place of the programs of these names. The program's own name is in `$program`. */
  wrappers: Record<string, string>;
  /** Other files that it needs, by their path in `$PAWL_RUNNERS`. */
  files: Record<string, string>;
  /** Gives the test command with whatever else the runner needs. It must also run while `PAWL_RUNNERS` is unset. */
  prepare?(command: string): string;
}

/** Starts every script. While `PAWL_RUNNERS` is unset, as it is inside a test, no runner writes a report. */
export const SCRIPT_START = `#!/bin/sh
runners=$PAWL_RUNNERS
new_report() { [ -n "$runners" ] && report=$(mktemp "$runners/reports/XXXXXX" 2>/dev/null); }
reported() {
  unset PAWL_RUNNERS
  echo "# pawl report \${report##*/} begins"
  "$@"
  status=$?
  echo "# pawl report \${report##*/} ends"
  exit "$status"
}
`;

/** A wrapper takes its own folder off the PATH, so that the program's name leads to the real one. */
export const WRAPPER_START = `${SCRIPT_START}
program=\${0##*/} wrapped_path=$PATH rest=$PATH: PATH=
while [ -n "$rest" ]; do
  [ "\${rest%%:*}" = "\${0%/*}" ] || PATH=$PATH\${rest%%:*}:
  rest=\${rest#*:}
done
PATH=\${PATH%:}
[ -n "$runners" ] || exec "$program" "$@"
`;
