// A trial whose tests take a second, beside a shell loop that runs the same agent and tests.
import { join } from 'node:path';
import { execa } from 'execa';
import { resolvedRun, seconds, times, writeFiles } from '../tools.js';

/** Checkpoint 0 is the hundredth. */
const EDITS = 99;
const TEST = 'sleep 1; test -s count';
const EDIT = `echo $n > count; [ $n != ${EDITS} ] || echo done > requirement_patches/a.diff`;
const AGENTS = {
  // The costliest way to a checkpoint: a new agent process and a restore point, and no overlap with the tester.
  rounds: ['--agent-cmd', `n=$PAWL_ROUND; ${EDIT}`, '--rounds', String(EDITS)],
  snapshots: ['--agent-cmd', `for n in $(seq ${EDITS}); do ${EDIT}; sh "$PAWL_SNAPSHOT"; done`],
};

export default async function* (folder) {
  writeFiles(folder, {
    'slow/pawl.yaml': `instruction: Count.\ntest: ${TEST}\nresults: exit-code\nunits: {a: {requirement: Count.}}`,
    'loop/requirement_patches/.keep': '',
  });
  const loop = `sh -c '${TEST}'; for n in $(seq ${EDITS}); do n=$n sh -c '${EDIT}'; sh -c '${TEST}' || exit; done`;
  const baseline = (await execa('sh', ['-c', loop], { cwd: join(folder, 'loop') })).durationMs;

  for (const [name, flags] of Object.entries(AGENTS)) {
    const { ms, trials } = await resolvedRun(join(folder, 'slow'), join(folder, name), flags);
    if (trials[0].metrics.checkpoints !== EDITS + 1) throw new Error(`${name} made the wrong number of checkpoints`);
    yield {
      work: `100 checkpoints with a 1 s test, from ${name === 'rounds' ? 'as many rounds' : 'one round'}`,
      pawl: seconds(ms),
      baseline: `${seconds(baseline)}, a shell loop`,
      result: times(ms / baseline),
      target: 'at most 1.25×',
      met: ms / baseline <= 1.25,
    };
  }
}
