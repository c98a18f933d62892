import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { copyFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { BUSYBOX, needsDocker, POSTGRES, TOOLBOX } from '../../e2e/docker.js';
import { openSandbox, orderOf } from '../../e2e/open-sandbox.js';
import { scratch, writeFiles } from '../../e2e/scratch.js';
import { EnvironmentError } from '../environment.js';
import { candidates } from './discovery.js';
import { connect } from './engine.js';
import { docker } from './index.js';
import { NODE_FOLDER, NODE_PATH, nodeFromImage } from './node-runtime.js';

const open = (overrides = {}) => openSandbox(docker, { image: BUSYBOX, ...overrides });
const cli = (...args) => execFileSync('docker', args, { encoding: 'utf8' });
const buildOf = (Dockerfile, files = {}) => ({
  key: randomUUID(),
  dockerfile: 'Dockerfile',
  writeContext: vi.fn(async (folder) => writeFiles(folder, { Dockerfile, ...files })),
});

beforeEach((context) => needsDocker(context));

describe('images', () => {
  test('are built once, and keep their variables and home folder but not their entry point', async () => {
    const build = buildOf(
      `FROM ${BUSYBOX}
       COPY . /root/
       ENV PATH=/root/.cargo/bin:$PATH GREETING=hello
       ENTRYPOINT ["false"]`,
      { '.cargo/config': 'kept', '.cargo/junk': '', '.config/tool': '', '.dockerignore': '.cargo\n!.cargo/config' },
    );
    await Promise.all([docker.prepare(orderOf({ build })), docker.prepare(orderOf({ build }))]);
    const { run } = await open({ build });
    expect(build.writeContext).toHaveBeenCalledOnce();
    const { output } = await run(
      'echo $GREETING $HOME ${PATH%%:*} ~/.cargo/* $(cat ~/.cargo/config); readlink ~/.config/tool',
    );
    expect(output).toBe('hello /home/pawl /root/.cargo/bin /home/pawl/.cargo/config kept\n/root/.config/tool\n');
  });

  test.for([
    [{ image: '127.0.0.1:9/absent' }, /^cannot pull 127.0.0.1:9\/absent: .*refused$/],
    [{ image: 'Not A Name' }, /^cannot pull Not A Name: invalid reference/],
    [{ build: buildOf(`FROM ${BUSYBOX}\nRUN echo no $((6 * 7)); exit 3`) }, /failed: .* code: 3\n[^]*\n {2}no 42$/],
    [{ build: buildOf('FORM typo') }, /^the build of Dockerfile failed: .*FORM/],
    [{}, /needs an image/],
  ])('that cannot be had give one message (%#)', async ([order, message]) => {
    const error = await docker.prepare(orderOf(order)).catch((error) => error);
    expect(error).toBeInstanceOf(EnvironmentError);
    expect(error.message).toMatch(message);
  });

  test('keep what setup installs as a layer, until it is dropped', async () => {
    const [setup, layer] = [await open({ network: true }), randomUUID()];
    await setup.run(`su nobody -c 'echo installed > /tmp/file' && cp /tmp/file /etc/new && chown nobody /etc/new`);
    await setup.sandbox.keepLayer(layer);
    const { sandbox, run } = await open({ layer });
    expect((await run('cat /etc/new')).output).toBe('installed\n');
    expect(await docker.layers.has(layer)).toBe(true);
    await sandbox.close();
    await docker.layers.drop(layer);
    expect(await docker.layers.has(layer)).toBe(false);
  });
});

describe('a command', () => {
  test.for(['busybox', 'dash', 'bash'])('gets an exit code whatever it exhausts or kills, in %s', async (shell) => {
    const build = shell === 'bash' ? buildOf(`FROM ${TOOLBOX}\nRUN ln -sf bash /bin/sh`) : null;
    const image = shell === 'busybox' ? BUSYBOX : TOOLBOX;
    const { run } = await open({ image, build, resources: { memoryMb: 48, processes: 16, cpus: 1 } });
    const excesses = [
      'tail /dev/zero',
      `busybox sh -c 'while :; do sleep 99 & done'`,
      'kill -9 1; kill 1; kill -9 -1; sleep 99',
      'kill -9 $PPID',
    ];
    for (const command of excesses) expect((await run(command)).exitCode, command).not.toBe(0);
    // Orphans that nobody reaped would use up the limit.
    expect(await run('for n in $(seq 60); do (true &); sleep 0.01; done; echo fine')).toEqual({
      exitCode: 0,
      output: 'fine\n',
    });
  });

  test('has few capabilities, and cannot gain more', async () => {
    const { run } = await open();
    expect((await run(`grep -E 'CapBnd|NoNewPrivs' /proc/self/status; ls /sys/class/net`)).output).toMatch(
      /^CapBnd:\t0+eb\nNoNewPrivs:\t1\n(?![^]*eth)/,
    );
  });

  test('has Node, the gateway and glibc programs in an image with no C library', async () => {
    const gateway = createServer((_, response) => response.end('answer'));
    const tools = scratch();
    copyFileSync('/bin/echo', join(tools, 'echo'));
    const { sandbox, run } = await open({
      tools,
      onConnection: (connection) => gateway.emit('connection', connection),
    });
    const { output } = await run(`
      ${sandbox.tools}/echo native
      ${sandbox.node} -p "child_process.execFileSync(process.execPath, ['-p', '6 * 7']) + 'again'"
      kill -9 $(pidof pawl-relay) || exit
      until wget -qO- ${sandbox.gatewayUrl} 2> /dev/null; do sleep 0.1; done`);
    expect(output).toBe('native\n42\nagain\nanswer');
  });

  test("can have the Node of another image, where the host's does not fit", async () => {
    vi.stubEnv('PAWL_CACHE', scratch());
    onTestFinished(() => void vi.unstubAllEnvs());
    const platform = cli('image', 'inspect', '--format', '{{.Os}}/{{.Architecture}}', TOOLBOX).trim();
    const folder = await nodeFromImage(await connect(candidates(process.env)), TOOLBOX, platform);
    expect(
      cli('run', '--rm', '--network=none', `-v${folder}:${NODE_FOLDER}:ro`, BUSYBOX, NODE_PATH, '-p', '6 * 7'),
    ).toBe('42\n');
  });
});

describe('services', () => {
  test('are fresh, ready and reached by name, and end with their sandbox', async (context) => {
    needsDocker(context, [POSTGRES]);
    const services = { db: { image: POSTGRES, command: ['-c', 'cluster_name=mine'] } };
    const query = `psql -h db -U postgres -qtAc 'create table once (); show cluster_name'`;
    const both = await Promise.all([false, true].map((network) => open({ image: POSTGRES, services, network })));
    for (const { sandbox, spec, run } of both) {
      expect(await run(query)).toEqual({ exitCode: 0, output: 'mine\n' });
      await sandbox.close();
      const filter = `--filter=label=pawl.sandbox=${spec.label}`;
      expect(cli('ps', '-aq', filter) + cli('network', 'ls', '-q', filter)).toBe('');
    }
  });

  test('share a network on which the host has no address', async () => {
    const command = ['sh', '-c', 'sleep 0.3; echo $WORD > /index.html; httpd -f -h /'];
    const web = { image: BUSYBOX, command, env: { WORD: 'served' }, ready: 'wget -qO- 127.0.0.1' };
    const { run } = await open({ services: { web } });
    // The first address of the sandbox's own subnet is the one that an engine gives to the host.
    const { output } = await run(`
      wget -qO- web
      host=$(ip route | awk '/ src / { split($1, n, "[./]"); print n[1] "." n[2] "." n[3] "." n[4] + 1 }')
      nc -w 1 $host 9; ip neigh show $host`);
    expect(output).toMatch(/^served\n/);
    expect(output).toMatch(/INCOMPLETE|FAILED/);
  });

  test('that end before they are ready fail with their last words', async () => {
    const services = { db: { image: BUSYBOX, command: ['sh', '-c', 'echo no password; exit 1'], ready: 'false' } };
    await expect(open({ services })).rejects.toThrow(/^the service db ended before it was ready\n {2}no password$/);
  });
});
