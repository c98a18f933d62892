import { MOUNTED_PLACES } from '../sandbox.js';
import { NODE_FOLDER } from './node-runtime.js';

export const KEEPER_PATH = '/.pawl/keeper';

const { home, tmp, exchange } = MOUNTED_PLACES;

/**
 * A sandbox's first process, which no process in the container can kill or stop. It needs only what any image with a
 * `sh` has. `Keeper` is the other side of the conversation.
 *
 *     keeper keep HAND_BACK WORKSPACE    takes orders on standard input, and answers on standard output
 *     keeper run ID USER MERGE COMMAND   runs a command as an exec, and reports through the first process
 */
export const KEEPER_SCRIPT = `
# Gives the host's user what root made. They own this file, under whatever id the engine shows them here.
hand_back() {
  [ "$owner" ] || return 0
  if command -v find; then find "$@" ! -user "\${owner%:*}" -exec chown -h "$owner" {} +; else chown -hR "$owner" "$@"; fi
} > /dev/null 2>&1

# A dead process counts until it is reaped. "jobs" reaps without a fork, for which there may be no room.
kill_all() {
  while kill -9 -1; do jobs; done
} > /dev/null 2>&1

# It ends well only when Pawl hangs up, or dies. No pause holds it, so that it always notices.
take_orders() {
  while read -r order id; do
    case $order in
      pause) kill -STOP -1; echo "stopped $id"; hand_back "$workspace" ${home} ${exchange}; echo "paused $id" ;;
      resume) kill -CONT -1 ;;
    esac 2> /dev/null
  done
  exit 0
}

keep() {
  workspace=$2
  if [ "$1" = true ]; then set -- $(ls -ln ${KEEPER_PATH}); owner=$3:$4; fi
  [ -z "$workspace" ] || printf '\\n[safe]\\ndirectory = *\\n' >> /etc/gitconfig
  # In an image without glibc, programs that need it get the one that came with Node.
  if [ -e ${NODE_FOLDER}/loader-path ] && read -r loader < ${NODE_FOLDER}/loader-path && [ ! -e "$loader" ]; then
    mkdir -p "\${loader%/*}" && ln -sf ${NODE_FOLDER}/ld.so "$loader"
  fi
  exec 3<&0
  trap '' HUP INT QUIT TERM PIPE
  trap 'asked=1; kill -9 -1 2> /dev/null' USR1
  asked=1
  while :; do
    answering=$asked asked=
    kill_all
    hand_back "$workspace" ${home} ${tmp} ${exchange}
    [ "$asked" ] && continue
    take_orders <&3 &
    if [ "$answering" ]; then echo swept; else echo emptied; fi
    # Waiting also reaps the orphans of a running command.
    [ "$asked" ] || { wait $! 2> /dev/null && break; }
  done
  kill_all
  hand_back "$workspace" ${home} ${tmp} ${exchange}
}

# Shows what the image keeps in its own home folder. The folders that all programs share stay the sandbox's own.
link_home() {
  for entry in "$1"/* "$1"/.[!.]*; do
    link=$2/\${entry##*/}
    if [ ! -e "$entry" ] || [ -L "$link" ]; then continue; fi
    case $link in
      "$HOME"/.cache | "$HOME"/.config | "$HOME"/.local | "$HOME"/.local/share | "$HOME"/.local/state)
        [ -d "$link" ] || mkdir "$link"; link_home "$entry" "$link" ;;
      *) [ -e "$link" ] || ln -s "$entry" "$link" ;;
    esac
  done
}

run() {
  exec 3>&2 4> /proc/1/fd/1 2> /dev/null
  [ "$3" = true ] && exec 3>&1
  own_home=$PAWL_IMAGE_HOME
  [ "$own_home" ] || while IFS=: read -r name _ uid _ _ folder _; do
    case $2 in "$name" | "$uid") own_home=$folder; break ;; esac
  done < /etc/passwd
  case $own_home in '' | / | ${home} | "$PWD" | ${tmp}) ;; *) link_home "$own_home" "$HOME" ;; esac
  unset PAWL_IMAGE_HOME
  echo "started $1" >&4
  # When memory runs out, the kernel takes the command's processes before the keeper's.
  (echo 1000 > /proc/self/oom_score_adj; exec /bin/sh -c "$4" 2>&3 3>&- 4>&-)
  echo "exited $1 $?" >&4
}

"$@"
`;
