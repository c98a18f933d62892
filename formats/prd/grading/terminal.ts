export const NO_TERMINAL = 'pawl: no terminal can be made';

/**
 * `sh terminal.sh STEP` runs `STEP.sh` on a pseudo-terminal and types `STEP.in` to it. It runs inside the sandbox, so it
 * is the same in all of them.
 *
 * A line waits for the program's output to settle, because a password prompt throws away what was typed ahead of it.
 * Output that stops in mid-line is a prompt, and is answered at once. After the last line comes Ctrl-D.
 */
export const TERMINAL_SCRIPT = String.raw`step=$1
: > "$step.screen"
cat > "$step.session" <<END
stty rows 50 cols 200 2> /dev/null
trap : INT
$PAWL_SHELL "$step.sh"
echo \$? > "$step.exit"
END

settle() {
  quiet=0 last=-1
  while [ ! -e "$step.exit" ]; do
    sleep 0.04
    size=$(($(wc -c < "$step.screen")))
    if [ $size = $last ]; then quiet=$((quiet + 1)); else quiet=0 last=$size; fi
    if [ $size = 0 ]; then patience=75
    elif [ $size -gt $seen ] && [ -n "$(tail -c 1 "$step.screen")" ]; then patience=1
    else patience=8; fi
    if [ $quiet -ge $patience ]; then seen=$size; return 0; fi
  done
  return 1
}

type_lines() {
  seen=0
  while IFS= read -r line || [ -n "$line" ]; do
    settle || return
    printf '%s\n' "$line"
  done < "$step.in"
  while settle; do printf '\004'; done
}

on_terminal() {
  if [ "$(uname)" = Darwin ]; then script -q /dev/null sh "$step.session"
  elif command -v script > /dev/null; then SHELL=/bin/sh script -q -c "sh '$step.session'" /dev/null
  elif command -v python3 > /dev/null; then python3 -I -c 'import pty, sys; pty.spawn(sys.argv[1:])' sh "$step.session"
  fi
  [ -e "$step.exit" ] && return
  [ -s "$step.screen" ] || echo '${NO_TERMINAL}'
  echo 137 > "$step.exit"
}

export TERM=dumb
type_lines | on_terminal | tee "$step.screen"
exit "$(cat "$step.exit")"
`;
