// The dynamic loop with four workers and with one, on a wide graph with a slow agent.
import { join } from 'node:path';
import { resolvedRun, seconds, writeFiles } from '../tools.js';

const UNITS = 12;
const SLEEP_SECONDS = 5;
const TARGET = 0.4;
const AGENT = `[ $PAWL_ROLE = worker ] || exit 0; sleep ${SLEEP_SECONDS}; echo done | tee $PAWL_UNIT >requirement_patches/$PAWL_UNIT.diff`;

export default async function* workers(folder) {
  const task = join(folder, 'wide');
  const units = Array.from({ length: UNITS }, (_, n) => `  u${n}: {requirement: Make u${n}.}\n`).join('');
  writeFiles(task, {
    'pawl.yaml': `instruction: Make the files.\nresults: exit-code\ntest: test -e $PAWL_UNIT\nunits:\n${units}`,
  });
  const msWith = async (count) => {
    const flags = ['--loop', 'dynamic', '--workers', String(count), '--agent-cmd', AGENT];
    return (await resolvedRun(task, join(folder, `run-${count}`), flags)).ms;
  };

  const [one, four] = [await msWith(1), await msWith(4)];
  yield {
    work: `\`--loop dynamic\` on ${UNITS} independent units of ${SLEEP_SECONDS} s each`,
    pawl: `four workers: ${seconds(four)}`,
    baseline: `one worker: ${seconds(one)}`,
    result: `${(four / one).toFixed(2)} of the time`,
    target: `at most ${TARGET}`,
    met: four / one <= TARGET,
  };
}
