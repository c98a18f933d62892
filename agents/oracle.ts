import { Graph, needsByPosition } from '../dags/graph.js';
import type { Places } from '../sandbox/sandbox.js';
import { slugOf } from '../tasks/task.js';
import type { Agent, BuiltInContext, Launch } from './agent.js';
import { shellWord } from './shell.js';
import { claimFile, CLAIMS, requirementsOf } from './workspace-contract.js';

/** Where the oracle, and no other agent, finds the reference patches: below the exchange folder. */
export const GOLD_FOLDER = 'gold';

// A patch that reverses cleanly was applied by a try that was cut short.
const FUNCTIONS = `set -e
apply() {
  if command -v git >/dev/null; then
    git apply --whitespace=nowarn "$1" || git apply --reverse --check "$1" 2>/dev/null
  else
    patch -p1 -N <"$1"
  fi
}
play() {
  patch="$gold/$1.diff" claim="requirement_patches/$2.diff"
  [ -f "$patch" ] && [ ! -s "$claim" ] || return 0
  echo "applying the gold patch of $1"
  ! grep -q '[^[:space:]]' "$patch" || apply "$patch"
  { cat "$patch"; echo; } >"$claim"
  sh "$PAWL_SNAPSHOT"
}
[ -d "$gold" ] || { echo 'the task has no gold patches: add gold/<unit>.diff' >&2; exit 1; }
`;

/** Applies the gold patches in dependency order, with one settled checkpoint and one claim for each. */
export const oracle: Agent = {
  name: 'oracle',
  launch({ task, places }: BuiltInContext) {
    const { units, container } = task;
    if (container?.solution) {
      // As in its own harness, a solution's exit code means nothing.
      const claims = requirementsOf(task).map((unit) => `echo solved >>${shellWord(claimFile(slugOf(unit)))}`);
      return asScript([`(${container.solution.command})`, `mkdir -p ${CLAIMS}`, ...claims], places);
    }
    // A new stage's requirements change no test, so they need no checkpoint of their own.
    const start = task.staged ? [] : ['sh "$PAWL_SNAPSHOT"'];
    const plays = new Graph(needsByPosition(units))
      .order()
      .map((unit) => `play ${shellWord(units[unit]!.id)} ${shellWord(slugOf(units[unit]!))}`);
    return asScript([`gold=${shellWord(`${places.exchange}/${GOLD_FOLDER}`)}`, FUNCTIONS, ...start, ...plays], places);
  },
};

/** A large task's lines would not fit on a command line. */
function asScript(lines: string[], { exchange }: Places): Launch {
  return { command: `sh ${shellWord(`${exchange}/oracle.sh`)}`, files: { 'oracle.sh': lines.join('\n') } };
}
