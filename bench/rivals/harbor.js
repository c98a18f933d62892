import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { IMAGE } from '../docker.js';
import { writeFiles } from '../tools.js';
import { fromPyPI } from './install.js';
import { AGENT_COMMAND, CONCURRENCY, INSTRUCTION, taskIds, TEST_COMMAND } from './job.js';

export const HARBOR_VERSION = '0.26.0';

const TASK = {
  'task.toml': `[environment]\ndocker_image = "${IMAGE}"\n`,
  'instruction.md': INSTRUCTION,
  // Harbor's own `no-network` builds and starts a sidecar. Without `init`, each container takes 10 s to stop.
  'environment/docker-compose.yaml': JSON.stringify({ services: { main: { network_mode: 'none', init: true } } }),
  'tests/test.sh': `#!/bin/sh\nif ${TEST_COMMAND}; then echo 1; else echo 0; fi > /logs/verifier/reward.txt\n`,
};

/** No telemetry, and no download of LiteLLM's prices. */
const OFFLINE = { HARBOR_TELEMETRY: 'off', LITELLM_LOCAL_MODEL_COST_MAP: 'True' };

export async function harbor({ folder, count, sandbox, env }) {
  const run = await fromPyPI('harbor', HARBOR_VERSION, 'harbor');
  for (const id of taskIds(count)) writeFiles(join(folder, 'tasks', id), TASK);
  writeFiles(folder, { 'harbor_agent.py': readFileSync(new URL('harbor_agent.py', import.meta.url)) });
  const flags = [
    ...['--path', 'tasks', '--agent', 'harbor_agent:CommandAgent', '--env', sandbox, '--n-concurrent', CONCURRENCY],
    ...['--quiet', '--jobs-dir', '.', '--job-name', 'job'],
  ];
  const { durationMs } = await run(['run', ...flags], {
    cwd: folder,
    env: { ...env, ...OFFLINE, AGENT_COMMAND, PYTHONPATH: folder },
  });

  const results = readdirSync(join(folder, 'job'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => JSON.parse(readFileSync(join(folder, 'job', name, 'result.json'), 'utf8')));
  const failure = results.find((result) => result.exception_info)?.exception_info;
  if (failure) throw new Error(`A trial of Harbor's ended with an error: ${failure.exception_message}`);
  return { ms: durationMs, passed: results.filter((result) => result.verifier_result?.rewards?.reward === 1).length };
}
