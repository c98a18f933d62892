import { SCRIPT_START, type Runner } from './runner.js';

/** Joins a binary's list of tests with its log. A test that is not in the log never ended, so there are no totals. */
const WRITE_REPORT = String.raw`
FILENAME == ARGV[1] { if (sub(/: (test|benchmark)$/, "")) names[++count] = $0; next }
{ verdicts[$NF] = $1 == "ok" && NF == 2 ? "ok" : $1 ~ /^ignored/ ? "ignored" : "FAILED" }
END {
  print "running " (count + 0) " tests"
  for (i = 1; i <= count; i++) {
    if (!(names[i] in verdicts)) { unfinished = 1; continue }
    print "test " names[i] " ... " verdicts[names[i]]
    totals[verdicts[names[i]]]++
  }
  if (!unfinished) printf "test result: %s. %d passed; %d failed;\n", totals["FAILED"] ? "FAILED" : "ok", totals["ok"], totals["FAILED"]
}
`;

/** Only the standard harness has `--logfile`, which is its one report that needs no nightly toolchain. */
const RUN_BINARY = `${SCRIPT_START}
case " $* " in *' --list '* | *' --logfile'* | *' --bench '* | *' --help '*) exec "$@" ;; esac
grep -qsF RUST_TEST_SHUFFLE_SEED "$1" && grep -qsF 'Write logs to the specified file' "$1" && new_report || exec "$@"

binary=$1
shift
run() {
  "$binary" --list "$@" >"$report.list" 2>/dev/null
  "$binary" --logfile "$report.log" "$@"
  status=$?
  [ ! -e "$report.log" ] || awk -f "$runners/cargo-report.awk" "$report.list" "$report.log" >"$report"
  return "$status"
}
reported run "$@"
`;

const WRAPPER = `
case " $* " in *' test '* | *' t '*) ;; *) exec "$real" "$@" ;; esac
case " $* " in *' run '* | *' nextest '* | *' miri '*) exec "$real" "$@" ;; esac

# A quiet Cargo names neither its binaries nor its doc tests.
export CARGO_TERM_QUIET=false
previous=
for word; do
  shift
  case "$previous $word" in
    *' -q' | *' --quiet' | *' --format=terse') ;;
    '--format terse') set -- "$@" pretty ;;
    *) set -- "$@" "$word" ;;
  esac
  previous=$word
done

# A runner that the task has set stays.
host=$(rustc -vV 2>/dev/null | sed -n 's/^host: //p' | tr 'a-z.-' 'A-Z__')
if [ -n "$host" ] && ! { env; echo "$*"; cat .cargo/config* ../.cargo/config* "\${CARGO_HOME:-$HOME/.cargo}"/config*; } 2>/dev/null |
  grep -qE '^CARGO_TARGET_.*_RUNNER=|runner *='; then
  export "CARGO_TARGET_\${host}_RUNNER=$runners/cargo-test-binary"
fi
exec "$real" "$@"
`;

/** Has Cargo start each test binary through a script. Doc tests are read from rustdoc's output. */
export const cargoRunner: Runner = {
  format: 'cargo',
  wrappers: { cargo: WRAPPER },
  files: { 'cargo-test-binary': RUN_BINARY, 'cargo-report.awk': WRITE_REPORT },
};
