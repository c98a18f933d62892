import { SCRIPT_START, type Runner } from './runner.js';

/** With `-test.v=test2json`, a test binary of Go 1.20 or later starts each line of its own with the byte 026. */
const RUN_BINARY = `${SCRIPT_START}
emulator=$(command -v "go_\${GOOS}_\${GOARCH}_exec") && exec "$emulator" "$@"
case " $* " in *' -test.v=test2json '* | *' -test.fuzz='* | *' -test.list='*) exec "$@" ;; *' -test.v=true '*) ;; *) exec "$@" ;; esac
grep -qsF 'testing.(*chattyFlag)' "$1" && new_report || exec "$@"

for word; do
  shift
  [ "$word" != -test.v=true ] || word=-test.v=test2json
  set -- "$@" "$word"
done
own=$(printf '\\026') framing=$(printf '\\016\\017\\026')
# sed stops at a last line of ours, since a process that a test left behind may hold the pipe open.
run() {
  { "$@" 2>&1; echo $? >"$report.status"; echo "$own$own"; } |
    LC_ALL=C $(command -v stdbuf >/dev/null && echo stdbuf -oL) sed -e "/$own$own\\$/{s///;q;}" \\
      -e h -e "s/.*$own//w $report" -e g -e "s/[$framing]//g"
  return "$(cat "$report.status")"
}
reported run "$@"
`;

const ADD_FLAG = 'case $GOFLAGS in *-exec*) ;; *) export GOFLAGS="$GOFLAGS -exec=$PAWL_RUNNERS/go-test-binary" ;; esac';

/** It serves a command that sets GOFLAGS itself, or turns `-v` off. */
const WRAPPER = `
if [ "$1" = test ]; then
  export GOFLAGS="-test.v=true -count=1 \${GOFLAGS:-$("$real" env GOFLAGS)}"
  ${ADD_FLAG}
  for word; do
    shift
    [ "$word" = -v=false ] || set -- "$@" "$word"
  done
fi
exec "$real" "$@"
`;

/** Has `go test` start each test binary through a script. `go test -json` keeps output apart by itself. */
export const goRunner: Runner = {
  format: 'go',
  wrappers: { go: WRAPPER },
  files: { 'go-test-binary': RUN_BINARY },
  prepare: (command) => `[ -z "$PAWL_RUNNERS" ] || ${ADD_FLAG}; ${command}`,
};
