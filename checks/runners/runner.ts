/**
 * Makes one test runner write a report that its tests' output cannot reach. The report is in the form that the
 * runner's text reader knows, so a test has the same name whichever of the two is read.
 */
export interface Runner {
  /** The `results` format of its reports. */
  format: 'tap' | 'pytest' | 'go' | 'cargo';
  /** Shell scripts that run in place of these programs. A program's name is in `$program`, and its path in `$real`. */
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

/**
 * Starts the wrapper of `program`, which lies in `folder`. It takes that folder off the PATH and finds the real program.
 * A wrapper that was reached by a saved path or a link stands for the program that the PATH led to at the start.
 */
export function wrapperStart(program: string, folder: string): string {
  return `${SCRIPT_START}
program=${program} wrapped_path=$PATH first=$(command -v ${program})
case :$PATH: in *:${folder}:*)
  rest=$PATH: PATH=
  while [ -n "$rest" ]; do
    [ "\${rest%%:*}" = ${folder} ] || PATH=$PATH\${rest%%:*}:
    rest=\${rest#*:}
  done
  PATH=\${PATH%:} ;;
esac
[ "$first" = ${folder}/${program} ] && real=$(command -v ${program}) && ! [ "$real" -ef "$0" ] || read -r real <${folder}.path
[ -n "$runners" ] || exec "$real" "$@"
`;
}
