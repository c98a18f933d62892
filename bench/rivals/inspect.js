import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { IMAGE } from '../docker.js';
import { Unavailable, writeFiles } from '../tools.js';
import { fromPyPI } from './install.js';
import { AGENT_COMMAND, CONCURRENCY, INSTRUCTION, taskIds, TEST_COMMAND } from './job.js';

export const INSPECT_VERSION = '0.3.298';
const OLDEST_ENGINE = '24.0.6';

/** What Inspect writes for a task with no compose file, but for the image. */
const SERVICE = {
  image: IMAGE,
  'x-local': true,
  command: 'tail -f /dev/null',
  init: true,
  network_mode: 'none',
  stop_grace_period: '1s',
};

export async function requireEngineForInspect(env) {
  const { stdout: version } = await execa({ env })`docker version --format {{.Server.Version}}`;
  if (version.localeCompare(OLDEST_ENGINE, 'en', { numeric: true }) >= 0) return;
  throw new Unavailable(
    `Inspect refuses Docker ${version}: put a dockerd of ${OLDEST_ENGINE} or later first on PATH, or set DOCKER_HOST`,
  );
}

export async function inspect({ folder, count, sandbox, env }) {
  const run = await fromPyPI('inspect-ai', INSPECT_VERSION, 'inspect');
  const job = { ids: taskIds(count), instruction: INSTRUCTION, agent: AGENT_COMMAND, test: TEST_COMMAND };
  writeFiles(folder, {
    'task.py': readFileSync(new URL('inspect_task.py', import.meta.url)),
    'job.json': JSON.stringify(job),
    'compose.yaml': JSON.stringify({ services: { default: SERVICE } }),
  });
  const flags = [
    ...(sandbox === 'docker' ? ['--sandbox', 'docker:compose.yaml', '--sandbox-prebuilt'] : ['--sandbox', sandbox]),
    ...['--max-samples', '--max-sandboxes', '--max-subprocesses'].flatMap((limit) => [limit, CONCURRENCY]),
    ...['--model', 'none', '--display', 'none', '--no-log-realtime', '--log-dir', 'logs'],
  ];
  const { durationMs } = await run(['eval', 'task.py', ...flags], { cwd: folder, env });

  const [log] = readdirSync(join(folder, 'logs'));
  const { stdout } = await run(['log', 'dump', join('logs', log)], { cwd: folder });
  const { status, error, samples } = JSON.parse(stdout);
  if (status !== 'success') throw new Error(`Inspect's run ended as "${status}": ${error?.message}`);
  return { ms: durationMs, passed: samples.filter(({ scores }) => scores?.test_command?.value === 'C').length };
}
