import { join } from 'node:path';
import { IMAGE } from '../docker.js';
import { resolvedRun, writeFiles } from '../tools.js';
import { AGENT_COMMAND, CONCURRENCY, INSTRUCTION, taskIds, TEST_COMMAND } from './job.js';

const TASK = JSON.stringify({
  instruction: INSTRUCTION,
  results: 'exit-code',
  units: { answer: { requirement: INSTRUCTION, test: TEST_COMMAND } },
});

/** Each trial has a task of its own, since the attempts at one task would share checkpoint 0. */
export async function pawl({ folder, count, sandbox, env }) {
  const tasks = join(folder, 'tasks');
  for (const id of taskIds(count)) writeFiles(join(tasks, id), { 'pawl.yaml': TASK });
  const flags = ['--agent-cmd', AGENT_COMMAND, '--loop', 'single', '--concurrency', CONCURRENCY, '--sandbox', sandbox];
  if (sandbox === 'docker') flags.push('--image', IMAGE);
  const { ms, trials } = await resolvedRun(tasks, join(folder, 'run'), flags, { env });
  return { ms, passed: trials.filter(({ outcome }) => outcome === 'resolved').length };
}
