// What the scripted agent can do in its workspace. Each step is safe to repeat, in case a round is interrupted.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const GOLD = new URL('../tasks/calc/gold/', import.meta.url);
const PAUSE_MS = 400; // long enough for a viewer to follow

export async function say(line) {
  console.log(`[scripted] ${line}`);
  await sleep(PAUSE_MS);
}

/** Records a plan, given each unit's prerequisites. Pawl compares it with the task's hidden graph. */
export function plan(needs) {
  const nodes = Object.keys(needs).map((id) => ({ id }));
  const edges = nodes.flatMap(({ id }) => needs[id].map((from) => ({ from, to: id })));
  writeFileSync('agent_plans/plan.json', `${JSON.stringify({ nodes, edges }, null, 2)}\n`);
}

/** Builds a unit from its reference patch, which a real agent never sees, and claims it. */
export function build(unit) {
  const patch = readFileSync(new URL(`${unit}.diff`, GOLD));
  if (!existsSync(`src/${unit}.js`)) git(['apply'], patch);
  writeFileSync(`requirement_patches/${unit}.diff`, patch);
}

/** Swaps the body of one regular expression for another. */
export function swapPattern(file, before, after) {
  writeFileSync(file, readFileSync(file, 'utf8').replace(`/^${before}/`, `/^${after}/`));
}

/** Pawl takes a snapshot at each commit, and tests it while the agent goes on. */
export async function commit(message) {
  git(['add', '--all']);
  git(['commit', '--quiet', '--allow-empty', '--message', message]);
  await say(`Committed: ${message}`);
}

function git(args, input) {
  execFileSync('git', args, { input, stdio: ['pipe', 'inherit', 'inherit'] });
}
