// Times the dynamic loop with one worker and with four, on a wide graph with a slow agent.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const [UNITS, SECONDS] = [12, 5];
const folder = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
const units = Array.from({ length: UNITS }, (_, n) => `  u${n}: {requirement: Make u${n}.}\n`).join('');
mkdirSync(join(folder, 'wide'));
writeFileSync(
  join(folder, 'wide/pawl.yaml'),
  `instruction: Make the files.\nresults: exit-code\ntest: test -e $PAWL_UNIT\nunits:\n${units}`,
);
const agent = `[ $PAWL_ROLE = worker ] || exit 0; sleep ${SECONDS}; echo done | tee $PAWL_UNIT >requirement_patches/$PAWL_UNIT.diff`;

async function secondsWith(workers) {
  const pawl = fileURLToPath(new URL('../bin/pawl.js', import.meta.url));
  const flags = ['--loop', 'dynamic', '--workers', workers, '--agent-cmd', agent, '--fail-under', '1'];
  return (await execa('node', [pawl, 'run', 'wide', ...flags], { cwd: folder })).durationMs / 1000;
}

const [one, four] = [await secondsWith('1'), await secondsWith('4')];
console.log(`one worker ${one.toFixed(1)} s, four ${four.toFixed(1)} s: ${(four / one).toFixed(2)} of the time`);
rmSync(folder, { recursive: true });
