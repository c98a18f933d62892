import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { addressOf, CAN_START_ENGINE, engineFolder, startEngine, stopEngine } from '../../e2e/docker-engine.js';
import { BUSYBOX, makeImage, TOOLBOX } from '../../e2e/docker.js';
import { needs } from '../../e2e/needs.js';
import { openSandbox } from '../../e2e/open-sandbox.js';
import { until } from '../../e2e/pawl.js';
import { scratch } from '../../e2e/scratch.js';
import { docker } from './index.js';

// These tests open an engine to a plain user and stop it, so they have one of their own.

const USER = 4321;
const BUILT_PROVIDER = join(import.meta.dirname, '../../dist/sandbox/docker/index.js');
let engine;

beforeEach((context) => {
  needs(context, 'root, with dockerd and setpriv', `${CAN_START_ENGINE} && command -v setpriv`);
  engine ??= engineFolder();
  vi.stubEnv('DOCKER_HOST', addressOf(engine));
  startEngine(engine);
  makeImage(BUSYBOX);
  chmodSync(engine, 0o711);
  chownSync(join(engine, 'docker.sock'), USER, USER);
});
afterAll(() => engine && stopEngine(engine));

/** Runs a module as a plain user, with `sandbox` and `run` in its scope. */
function asPlainUser(image, services, body) {
  const folder = scratch();
  chownSync(folder, USER, USER);
  const program = `
    import fs from 'node:fs';
    import { docker } from '${BUILT_PROVIDER}';
    const spec = { label: 'plain', folder: process.cwd(), network: false, mounts: [], hide: [], services: ${JSON.stringify(services)} };
    const environment = { image: '${image}', platform: { os: 'linux', arch: process.arch } };
    const sandbox = await docker.open({ ...spec, environment });
    const run = (command) => sandbox.run(command, { onStdout: (chunk) => process.stdout.write(chunk) });
    const appears = async (path) => { while (!fs.existsSync(path)) await new Promise((go) => setTimeout(go, 20)); };
    ${body}`;
  const child = spawn(
    'setpriv',
    [`--reuid=${USER}`, `--regid=${USER}`, '--clear-groups', process.execPath, '--input-type=module', '-e', program],
    {
      cwd: folder,
      env: { PATH: process.env.PATH, DOCKER_HOST: process.env.DOCKER_HOST, HOME: folder },
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  const notTheirs = () => execFileSync('find', [folder, '!', '-user', String(USER)], { encoding: 'utf8' });
  return { child, notTheirs };
}

const PRIVATE_FILES = 'umask 077; mkdir -p deep/er ~/own /tmp/own /pawl/own; echo secret > deep/er/file';
const listed = (...command) => execFileSync('docker', [...command, '-q'], { encoding: 'utf8' });

test('a plain user can read the places while paused, and owns all that is left', async () => {
  makeImage(TOOLBOX);
  const { child, notTheirs } = asPlainUser(
    TOOLBOX,
    {},
    `await run('git init -q');
     const running = run('${PRIVATE_FILES}; touch made; until [ -e go ]; do sleep 0.05; done; git status -s; ${PRIVATE_FILES}');
     await appears('workspace/made');
     await sandbox.whilePaused(async () => {
       process.stdout.write(fs.readFileSync('workspace/deep/er/file'));
       fs.rmSync('workspace/deep', { recursive: true });
       fs.writeFileSync('workspace/go', '');
     });
     await running;
     await sandbox.close();`,
  );
  expect((await child.stdout.toArray()).join('')).toBe('secret\n?? go\n?? made\n');
  expect(notTheirs()).toBe('');
});

test('a paused sandbox and its services end by themselves when Pawl is killed', async () => {
  const { child, notTheirs } = asPlainUser(
    BUSYBOX,
    { idle: { image: BUSYBOX, command: ['sleep', '999'] } },
    `run('${PRIVATE_FILES}; touch made; sleep 999');
     await appears('workspace/made');
     await sandbox.whilePaused(() => new Promise(() => console.log('paused')));`,
  );
  await once(child.stdout, 'data');
  expect(listed('ps').trim().split('\n')).toHaveLength(2);
  child.kill(9);
  await until(() => listed('ps', '-a') === '');
  expect(notTheirs()).toBe('');
  await docker.reap('plain');
  expect(listed('network', 'ls', '--filter=label=pawl.sandbox')).toBe('');
});

test('an engine that restarts under a command is an error, not an exit code', async () => {
  const { run, onHost } = await openSandbox(docker, { image: BUSYBOX });
  const outcome = run('touch started; sleep 999').catch((error) => error);
  await until(() => existsSync(onHost('started')));
  execFileSync('sh', ['-c', 'kill "$(cat pid)"'], { cwd: engine });
  expect(await outcome).toBeInstanceOf(Error);
  await until(() => !existsSync(join(engine, 'pid')));
  startEngine(engine);
  await expect(run('true')).rejects.toThrow('has stopped');
});
