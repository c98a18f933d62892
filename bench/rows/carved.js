// A checkpoint of a carved task, beside one run of its test suite with no harness.
import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { inRepository, median, msBetween, PAWL, resolvedRun, seconds, times, traceOf, Unavailable } from '../tools.js';

const TASKS = ['tinydb', 'funcy'];
const CHECKPOINTS = 20;

export default async function* (folder) {
  const got = await execa('node', [PAWL, 'get', 'core'], { cwd: folder, reject: false });
  if (got.failed) throw new Unavailable(`the core set could not be built: ${got.stderr.split('\n').at(-1)}`);
  for (const id of TASKS) {
    const task = join(folder, 'core', id);
    const { commands, units } = JSON.parse(readFileSync(inRepository(`sets/core/${id}.json`), 'utf8'));
    await solveBase(task, units);
    const ms = await checkpointMs(task, id, join(folder, `run-${id}`));
    const baseline = await bareSuiteMs(task, commands, join(folder, `bare-${id}`));
    const limit = 1.3 * baseline + 500;
    yield {
      work: `a checkpoint of ${id}, which has ${units.length} units`,
      pawl: seconds(ms),
      baseline: `${seconds(baseline)}, its bare suite`,
      result: times(ms / baseline),
      target: `at most 1.3× plus 0.5 s: ${seconds(limit)}`,
      met: ms <= limit,
    };
  }
}

/** With every unit solved from the start, each checkpoint judges all of them, on the same code as the baseline. */
async function solveBase(task, units) {
  const applied = new Set();
  while (applied.size < units.length) {
    const { id } = units.find(({ id, needs }) => !applied.has(id) && needs.every((need) => applied.has(need)));
    await execa('git', ['apply', '--unidiff-zero', join(task, 'gold', `${id}.diff`)], { cwd: join(task, 'base') });
    applied.add(id);
  }
}

async function checkpointMs(task, id, out) {
  // With a round for each checkpoint, no snapshot is skipped and nothing else runs during the tests.
  const agent = 'echo $PAWL_ROUND > notes.txt';
  await resolvedRun(task, out, ['--agent-cmd', agent, '--rounds', String(CHECKPOINTS), '--sandbox', 'bubblewrap']);
  const trace = traceOf(out, id);
  const ms = trace
    .filter(({ type, checkpoint }) => type === 'checkpoint' && checkpoint > 0)
    .map((verdict) =>
      msBetween(
        trace.findLast(({ type, seq }) => type === 'snapshot' && seq < verdict.seq),
        verdict,
      ),
    );
  if (ms.length !== CHECKPOINTS) throw new Error(`${id} made ${ms.length} checkpoints`);
  return median(ms);
}

/** The first run fills Python's caches, and is left out. */
async function bareSuiteMs(task, { setup, suite }, folder) {
  const [cwd, HOME] = [join(folder, 'workspace'), join(folder, 'home')];
  for (const part of ['base', 'hidden']) cpSync(join(task, part), cwd, { recursive: true });
  mkdirSync(HOME);
  const system = ['--ro-bind', '/', '/', '--dev', '/dev', '--tmpfs', '/tmp', '--bind', folder, folder, '--chdir', cwd];
  const sandboxed = (command) => execa('bwrap', [...system, 'sh', '-c', command], { env: { HOME } });
  await sandboxed(setup);
  const runs = [];
  while (runs.length < 8) runs.push((await sandboxed(suite)).durationMs);
  return median(runs.slice(1));
}
