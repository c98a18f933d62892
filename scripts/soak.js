// Plays one trial of many checkpoints, and prints Pawl's memory and its workflow's history as it goes. Linux only.
// Usage: npm run soak -- [CHECKPOINTS]
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { execa } from 'execa';

const checkpoints = Number(process.argv[2] ?? 6000);
const folder = mkdtempSync(join(tmpdir(), 'pawl-soak-'));
const [task, out] = [join(folder, 'task'), join(folder, 'run')];
mkdirSync(task);
writeFileSync(
  join(task, 'pawl.yaml'),
  'instruction: Count.\ntest: test -s count\nresults: exit-code\nunits: {a: {requirement: Count.}}\n',
);
const agent = `for i in $(seq ${checkpoints}); do echo $i > count; sh "$PAWL_SNAPSHOT"; done; echo x > requirement_patches/a.diff`;
const flags = ['--agent-cmd', agent, '--agent-time', '3d', '--poll', '1h', '--out', out, '--json'];
const run = execa('node', [join(import.meta.dirname, '../bin/pawl.js'), 'run', task, ...flags], { stderr: 'ignore' });
let ended = false;
void run.finally(() => (ended = true));

const json = (name) => JSON.parse(readFileSync(join(out, name), 'utf8'));
const megabytes = (pid) => Math.round(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);
await setTimeout(20_000);
const { address, namespace } = json('driver.json').server;
const connection = await Connection.connect({ address });
const trial = new Client({ connection, namespace }).workflow.getHandle(`pawl-${json('run.json').id}/trials/task/1`);
const server = (await execa`pgrep -n -P ${run.pid} -f ${namespace}`).stdout;

console.log('checkpoints  Pawl MB  Temporal MB  longest history');
for (let longest = 0, printed = 0; !ended; await setTimeout(3000)) {
  try {
    longest = Math.max(longest, (await trial.describe()).historyLength);
    const done = (await trial.query('progress')).checkpoints;
    if (done - printed < checkpoints / 12) continue;
    console.log(
      [(printed = done), megabytes(run.pid), megabytes(server), longest]
        .map((cell) => String(cell).padStart(11))
        .join(' '),
    );
  } catch {
    // The workflow is between two executions, or has just ended.
  }
}
await connection.close();
const { outcome, metrics } = JSON.parse((await run).stdout).trials[0];
console.log(`${outcome}, with ${metrics.checkpoints} checkpoints, in ${Math.round((await run).durationMs / 1000)} s`);
rmSync(folder, { recursive: true });
