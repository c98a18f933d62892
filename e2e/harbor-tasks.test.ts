import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { cacheFolder } from '../sandbox/cache.js';
import { BUSYBOX, needsDocker, TOOLBOX } from './docker.js';
import { needsHarbor } from './harbor.js';
import { pawl, roundFile, run, stateOf, until } from './pawl.js';
import { scratch, writeFiles } from './scratch.js';
import { startHelloServer } from './web-server.js';

const OFFLINE = '[environment]\nallow_internet = false\n';
const rewarding = (check: string) =>
  `#!/bin/sh\nif ${check}; then echo 1; else echo 0; fi > /logs/verifier/reward.txt\nexit 7\n`;
const agentOf = (...steps: string[]) => [
  '--agent-cmd',
  `case $PAWL_ROUND in\n${steps.map((script, index) => `${index + 1}) ${script}\n;;`).join('\n')}\nesac`,
];

function harborTask(files: Record<string, string>) {
  const defaults = { 'task.toml': OFFLINE, 'environment/Dockerfile': `FROM ${BUSYBOX}\nWORKDIR /app\n` };
  return writeFiles(join(scratch(), 'task'), { ...defaults, 'instruction.md': 'Do it.\n', ...files });
}

/** Each step wants a file of its own name. `extra` goes in the first step's table. */
function chain(names: string[], extra = '', files = {}) {
  const steps = names.flatMap((name) => [
    [`steps/${name}/instruction.md`, `Make ${name}.\n`],
    [`steps/${name}/tests/test.sh`, rewarding(`[ -e ${name} ]`)],
    [`steps/${name}/solution/solve.sh`, `touch ${name}; exit 3\n`],
  ]);
  const tables = names.map((name, index) => `[[steps]]\nname = "${name}"\n${index === 0 ? extra : ''}\n`);
  return harborTask({ 'task.toml': OFFLINE + tables.join(''), ...Object.fromEntries(steps), ...files });
}

// Only pydantic is installed beside Harbor, so its terminal libraries are stubs, and task.toml comes out as JSON.
const SCAFFOLD = `
import pathlib, sys, unittest.mock
for name in ('typer', 'rich', 'rich.console', 'toml', 'pathspec'): sys.modules[name] = unittest.mock.MagicMock()
from harbor.cli.init import TaskConfig, _init_task
TaskConfig.model_dump_toml = lambda config: config.model_dump_json(exclude_none=True)
_init_task('example/task', pathlib.Path(sys.argv[1]), include_canary_strings=True, include_standard_metadata=True)`;

test("a task from Harbor's own scaffold runs, with its separate verifier", async (context) => {
  needsDocker(context);
  needsHarbor(context);
  const task = join(scratch(), 'task');
  const python = process.env.PAWL_TEST_HARBOR_PYTHON || join(cacheFolder(), 'harbor/bin/python');
  await execa(python, ['-c', SCAFFOLD, join(task, '..')]);
  const read = (path: string) => readFileSync(join(task, path), 'utf8');
  const config = JSON.parse(read('task.toml').replace(/^#.*/, ''));
  // What needs the internet is swapped: the base images, pytest, and the network itself.
  const offline = (path: string) => read(path).replace(/^FROM .*/m, `FROM ${TOOLBOX}`);
  writeFiles(task, {
    'task.toml': stringify({
      ...config,
      artifacts: ['/app'],
      environment: { ...config.environment, network_mode: 'no-network' },
    }),
    'environment/Dockerfile': offline('environment/Dockerfile'),
    'tests/Dockerfile': `${offline('tests/Dockerfile').replace(/^(RUN|COPY --from).*/gm, '')}RUN cp /tests/pytest /bin/ && chmod +x /bin/pytest\n`,
    'tests/pytest': `#!/bin/sh
echo '{"results": {"tests": [{"name": "test_outputs", "status": "passed"}]}}' > "$2"
[ -s /app/answer ] && [ ! -e /app/link ] && [ ! -e /elsewhere ]`,
  });
  const { trial, out } = await run(task, agentOf('echo 42 > answer; ln -s /tests/pytest link; touch /elsewhere'));

  expect(config.verifier.environment_mode).toBe('separate');
  expect(trial).toMatchObject({ error: null, outcome: 'resolved', stop: 'claimed' });
  expect(roundFile(out, 1, 'prompt.md')).toBe('');
});

test("the tests see the agent's own container: the image's user and files, a service, and a change anywhere", async (context) => {
  needsDocker(context);
  const task = harborTask({
    'task.toml': `[agent]\ntimeout_sec = 3\n[verifier]\nuser = "root"\nenv = { A = "\${GIVEN}", B = "\${HOSTS:-none}" }\n${OFFLINE}`,
    'environment/Dockerfile': `FROM ${BUSYBOX}
RUN echo 'ann:x:7:7::/home/ann:/bin/sh' >> /etc/passwd && mkdir -p /home/ann /srv && chown ann /srv \\
  && echo home > /home/ann/kept && echo tmp > /tmp/kept
USER ann
ENTRYPOINT ["sh", "-c", "echo entered > /srv/entry; exec \\"$@\\"", "sh"]`,
    'solution/solve.sh': 'true',
    'tests/test.sh': rewarding(
      '[ "$(wget -qO- http://127.0.0.1:8080/page) $(whoami) $A $B" = "served root given none" ] && [ ! -e /srv/late ]',
    ),
  });
  const script = `cat; pwd; whoami; cat ~/kept /tmp/kept /srv/entry; ls -d /tests /solution 2> /dev/null
echo served > /srv/page; httpd -p 127.0.0.1:8080 -h /srv; sleep 600; touch /srv/late`;
  const { trial, out } = await run(task, [...agentOf(script), '--env', 'GIVEN=given'], { env: { HOSTS: 'secret' } });

  expect(roundFile(out, 1)).toBe('Do it.\n/\nann\nhome\ntmp\nentered\n');
  expect(trial.outcome).toBe('resolved');
});

test('a step that breaks an earlier one is a regression, and no tests are left for it to find', async (context) => {
  needsDocker(context);
  const task = chain(['a', 'b'], '', {
    'steps/b/workdir/setup.sh': 'echo set up > note',
    'steps/b/tests/test.sh': rewarding('[ -e b ] && kill -0 "$(cat /pid)"'),
  });
  const chatter = 'while echo chatter >&2; do sleep 0.1; done & echo $! > /pid';
  const { trial, out } = await run(
    task,
    agentOf(`${chatter}; touch a; exit 1`, 'cat - note; ls -A /logs/verifier /tests 2> /dev/null; mv a b'),
  );

  expect(roundFile(out, 2)).toBe('Make b.\nset up\n/logs/verifier:\n');
  expect(trial).toMatchObject({ outcome: 'unresolved', stop: 'claimed', regressions: [{ unit: 'a', round: 2 }] });
  expect(stateOf(trial)).toEqual({ a: 'regressed', b: 'done' });
});

test('a step below its min_reward is the last', async (context) => {
  needsDocker(context);
  const { trial } = await run(chain(['a', 'b'], 'min_reward = 1'), agentOf('touch /outside; exit 1', 'touch a b'));
  expect(trial).toMatchObject({ outcome: 'unresolved', units: { a: { fault: 'its reward is 0' } } });
  expect(trial.units.b.claimedInRound).toBeNull();
});

test.for([
  ['a missing reward, even with one planted,', 'echo 1 > /logs/verifier/reward.txt', /wrote no reward/],
  ['an agent that cannot start', 'no-such-agent', /could not start/, rewarding('false')],
])('%s is an error', async ([, script, message, tests = 'true'], context) => {
  needsDocker(context);
  const { exitCode, trial } = await run(harborTask({ 'tests/test.sh': tests }), agentOf(script));
  expect([exitCode, trial.outcome]).toEqual([3, 'error']);
  expect(trial.error).toMatch(message);
});

test('tests that need a network which the engine lacks are an error, before the agent starts', async (context) => {
  needsDocker(context);
  context.skip(spawnSync('docker', ['network', 'inspect', 'bridge']).status === 0, 'this engine has a network');
  const { trial, out } = await run(harborTask({ 'task.toml': '', 'tests/test.sh': rewarding('false') }), agentOf(':'));
  expect(trial.error).toMatch(/needs the network/);
  expect(existsSync(join(out, 'trials/task/1/rounds'))).toBe(false);
});

test('a trial that loses its container starts its first step again, and is an error after that', async (context) => {
  needsDocker(context);
  const [shared, out] = [scratch(), join(scratch(), 'run')];
  const script = agentOf(
    `ls; touch a; [ -e ${shared}/again ] || { echo waiting; sleep 600; }`,
    'echo waiting; sleep 600',
  );
  const interrupt = async (args: string[], round: number) => {
    const running = pawl(args);
    await until(() => existsSync(join(out, `trials/task/1/rounds/${round}/agent.log`)) && roundFile(out, round));
    running.kill('SIGINT');
    await running;
  };
  await interrupt(['run', chain(['a', 'b']), ...script, '--mount', shared, '--out', out], 1);
  writeFiles(shared, { again: '' });
  await interrupt(['resume', out], 2);
  const { stdout } = await pawl(['resume', out, '--json']);

  expect(roundFile(out, 1)).toBe('waiting\n');
  expect(JSON.parse(stdout).trials[0]).toMatchObject({
    outcome: 'error',
    error: expect.stringMatching(/container was lost in step 2/),
  });
});

test('check plays oracle and noop, and finds the step that needs no work', async (context) => {
  needsDocker(context);
  const task = chain(['a', 'b'], '', { 'steps/b/tests/test.sh': rewarding('true') });
  const { exitCode, stdout } = await pawl(['check', task, '--repeat', '1']);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/\bb\b.*trivial|trivial.*\bb\b/);
  expect(stdout).not.toMatch(/unsolvable/);
});

test('rewards are kept as numbers, and --pass-reward says which pass', async (context) => {
  needsDocker(context);
  const task = harborTask({
    'environment/Dockerfile': `FROM ${BUSYBOX}\nCOPY --chmod=644 rewards /\n`,
    'environment/rewards': '{"right": 1, "style": 0.5}',
    'tests/test.sh': 'cp /rewards /logs/verifier/reward.json\n',
  });
  const strict = await run(task, agentOf('true'));
  const lenient = await run(task, [...agentOf('true'), '--pass-reward', 'style=0.5']);

  const rewards = { right: 1, style: 0.5 };
  expect(strict.result).toMatchObject({
    summary: { rewards },
    trials: [{ outcome: 'unresolved', metrics: { rewards } }],
  });
  expect(lenient.trial.outcome).toBe('resolved');
  expect((await pawl(['compare', strict.out, lenient.out])).stdout).toMatch(
    /style +0\.500[^]*differ in the rewards that pass/,
  );
});

test("an allowlist opens a local address only with the user's word, and a service's image is built", async (context) => {
  needsDocker(context);
  const { host, throughProxy } = await startHelloServer();
  const task = harborTask({
    'task.toml': '[environment]\nnetwork_mode = "allowlist"\nallowed_hosts = ["127.0.0.1"]\n',
    'environment/Dockerfile': `FROM ${TOOLBOX}\nWORKDIR /app\n`,
    'environment/docker-compose.yaml': 'services:\n  web:\n    build: ./web\n',
    'environment/web/Dockerfile': `FROM ${BUSYBOX}\nRUN echo built > /index.html\nEXPOSE 80\nCMD ["httpd", "-f", "-h", "/"]\n`,
    'tests/test.sh': rewarding(`${throughProxy} && [ "$(cat page)" = built ] && grep -q http refused`),
  });
  const page = `node -e 'require("http").get("http://web/", (answer) => answer.pipe(process.stdout))' > page`;
  const { trial } = await run(task, [
    ...agentOf(`${throughProxy} || echo $http_proxy > refused; ${page}`),
    '--tester-allow-host',
    host,
  ]);
  expect(trial).toMatchObject({ error: null, outcome: 'resolved' });
});

test('a dry run finds a set in nested folders, and names all that would fail', async () => {
  const task = harborTask({
    'task.toml': `${OFFLINE}[verifier.env]\nA = "\${FIRST}"\nB = "\${SECOND}"\n`,
    'tests/test.sh': '',
  });
  const set = scratch();
  cpSync(task, join(set, 'tasks/games/chess'), { recursive: true });
  const { stdout } = await pawl(['run', set, '--agent', 'oracle', '--dry-run', '--json']);
  const ofTask = JSON.parse(stdout).problems.filter(({ task }) => task === 'chess');
  expect(ofTask.map(({ message }) => message).join('\n')).toMatch(
    /--env FIRST\n.*--env SECOND\noracle has no solution/,
  );
});
