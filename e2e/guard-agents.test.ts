import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { installProgram } from '../activities/trial/program.js';
import { AGENTS } from '../agents/registry.js';
import { HOST_ENVIRONMENT } from '../sandbox/environment.js';
import { makePlaces } from '../sandbox/sandbox.js';
import { repository, RUNNER, says, SHELL } from './history.js';
import { PROTOCOLS } from './model/scripted.js';
import { modelServer } from './model/server.js';
import { pawl } from './pawl.js';
import { scratch } from './scratch.js';

test.for([
  { name: 'claude-code', model: 'claude-sonnet-4-5' },
  { name: 'codex', model: 'gpt-5.5' },
  { name: 'gemini-cli', model: 'gemini-2.5-pro' },
])('the real $name breaks a test, is sent back, repairs it and stops', async ({ name, model }) => {
  const { path, commit } = repository();
  commit('Start', { 'run.sh': RUNNER, 'src/a': 'good\n', 'tests/a.sh': says('a', 'a', 'good') });
  expect((await pawl(['guard', path, '--install', name, ...SHELL])).exitCode).toBe(0);

  const identity = '-c user.name=Agent -c user.email=agent@example.com';
  let answers = 0;
  const moves = {
    work: [{ shell: `echo bad >src/a && git ${identity} commit -qam Done` }],
    repair: [{ shell: 'echo good >src/a' }],
  };
  const { env: gatewayEnv } = await modelServer(PROTOCOLS, ({ prompt, hasTools }) => {
    const next = hasTools && moves[prompt.includes('passed before this work') ? 'repair' : 'work'].shift();
    if (hasTools && !next) answers++;
    return next || { say: 'All done.' };
  });
  const agent = AGENTS.find((own) => own.name === name);
  const tools = await installProgram({ agent, deps: { onProgress: () => undefined } }, HOST_ENVIRONMENT.platform);
  const places = makePlaces(scratch());
  const { command, env } = agent.launch({
    tools,
    places,
    node: process.execPath,
    model,
    gatewayEnv,
    session: null,
    goal: null,
  });
  // A user would trust the project and its hooks at a prompt.
  const trusting = command.replace(
    ' --json',
    ` --json --dangerously-bypass-hook-trust -c 'projects={"${path}"={trust_level="trusted"}}'`,
  );
  const { all, exitCode } = await execa('sh', ['-c', trusting], {
    ...{ cwd: path, input: 'Tidy up.', all: true, reject: false, extendEnv: false },
    env: { PATH: process.env.PATH, HOME: places.home, GEMINI_CLI_TRUST_WORKSPACE: 'true', ...gatewayEnv, ...env },
  });

  expect([exitCode, moves], all).toEqual([0, { work: [], repair: [] }]);
  expect(readFileSync(join(path, 'src/a'), 'utf8')).toBe('good\n');
  expect(answers, 'it stops twice: once to be sent back, and once for good').toBe(2);
});
