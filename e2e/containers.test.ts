import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUSYBOX, needsDocker, POSTGRES, TOOLBOX } from './docker.js';
import { chat } from './model/chat.js';
import { modelServer, REAL_KEY } from './model/server.js';
import { needsBubblewrap } from './needs.js';
import { agent, makeTask, pawl, roundFile, run, until } from './pawl.js';
import { scratch } from './scratch.js';

const GOLD = {
  'gold/a.diff': ['one', 'two'].map((name) => `--- /dev/null\n+++ b/a.${name}\n@@ -0,0 +1 @@\n+x\n`).join(''),
};

test("a Dockerfile is built without the task's secrets, and what setup installs reaches both containers", async (context) => {
  needsDocker(context);
  const settings = {
    dockerfile: 'Dockerfile',
    setup: 'echo installed > /bin/tool',
    test: 'test -e /bin/tool && sh check.sh a',
  };
  const task = makeTask({ a: [] }, settings, { ...GOLD, Dockerfile: `FROM ${BUSYBOX}\nCOPY . /context\n` });
  const { trial, out } = await run(task, agent('ls /context; cat /bin/tool; rm /bin/tool; build a; claim a'));

  expect(roundFile(out, 1)).toBe('Dockerfile\nbase\ninstalled\n');
  expect(trial.outcome).toBe('resolved');
  expect((await run(task, ['--agent', 'oracle'])).trial.outcome).toBe('resolved');
});

test('a service is fresh for the agent and for each checkpoint', async (context) => {
  needsDocker(context, [POSTGRES]);
  const create = `psql -h db -U postgres -c 'create table seen ()'`;
  const task = makeTask(
    { a: [] },
    { image: POSTGRES, services: { db: { image: POSTGRES } }, test: `${create} && sh check.sh a` },
  );
  const { trial } = await run(task, agent(`${create} && build a; claim a`));
  expect(trial).toMatchObject({ outcome: 'resolved', metrics: { checkpoints: 2 } });
});

test.for([
  ['a missing image', { image: '127.0.0.1:1/none' }, /127\.0\.0\.1:1\/none/],
  ['a failing build', { dockerfile: 'Dockerfile' }, /no such tool/],
])('%s is an error, never a score of 0', async ([, settings, message], context) => {
  needsDocker(context);
  const task = makeTask({ a: [] }, settings, { Dockerfile: `FROM ${BUSYBOX}\nRUN echo no such tool; false\n` });
  const { exitCode, result, trial } = await run(task, ['--agent', 'noop']);
  expect([exitCode, result.summary.resolveRate]).toEqual([3, null]);
  expect(trial.error).toMatch(message);
});

test('with no engine, a run says so and writes nothing', async () => {
  const out = join(scratch(), 'run');
  const env = { DOCKER_HOST: `unix://${scratch()}/docker.sock` };
  const { exitCode, stderr } = await pawl(
    ['run', makeTask({ a: [] }, { image: BUSYBOX }), '--agent', 'noop', '--out', out],
    { env },
  );
  expect([exitCode, existsSync(out)]).toEqual([3, false]);
  expect(stderr).toMatch(/^pawl: the docker sandbox cannot be used: .*docker\.sock.*$/);
});

test.for(['docker', 'bubblewrap'])(
  'in %s an agent finds no secret, and reaches neither the host nor Temporal',
  async (sandbox, context) => {
    (sandbox === 'docker' ? needsDocker : needsBubblewrap)(context);
    const model = await modelServer([chat], () => ({ say: 'Hello.' }));
    const mark = 'HIDDEN-MARK';
    const task = makeTask({ a: [], b: ['a'] }, {}, { 'hidden/secret.txt': mark, 'gold/a.diff': mark });
    const [shared, out] = [scratch(), join(scratch(), 'run')];
    // The brackets keep the search from finding its own command line.
    const secrets = `'[H]${mark.slice(1)}|[s]${REAL_KEY.slice(1)}|[n]eeds"?:'`;
    const search = `find / \\( -path /proc -o -path /sys -o -path /dev -o -path /usr -o -path /opt -o -path '/root/.*' \\) -prune -o -type f -size -100k -print0 2>/dev/null | xargs -0 grep -lsE ${secrets}
cat /proc/*/environ /proc/*/cmdline 2>/dev/null | grep -aoE ${secrets}
until [ -s ${shared}/ports ]; do sleep 0.1; done
for port in $(cat ${shared}/ports); do node -e "require('net').connect($port, '127.0.0.1', () => console.log('reached')).on('error', (e) => console.log(e.code))"; done
claim a b`;
    const image = sandbox === 'docker' ? ['--image', TOOLBOX] : [];
    const running = pawl(['run', task, ...agent(search), '--mount', shared, '--out', out, ...image], {
      env: model.env,
    });
    await until(() => existsSync(join(out, 'trials/task/1/rounds/1/prompt.md')));
    const temporalPort = /"address":"127.0.0.1:(\d+)"/.exec(readFileSync(join(out, 'pawl.log'), 'utf8'))[1];
    writeFileSync(join(shared, 'ports'), `${new URL(model.url).port} ${temporalPort}`);

    expect((await running).exitCode).toBe(0);
    expect(roundFile(out, 1)).toBe('ECONNREFUSED\nECONNREFUSED\n');
  },
);
