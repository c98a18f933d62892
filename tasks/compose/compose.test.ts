import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { expect, test, vi } from 'vitest';
import { InputError } from '../../dags/input-error.js';
import { scratch } from '../../e2e/scratch.js';
import { interpolate, joinWords, parseEnvFile, parseMegabytes, splitWords } from './syntax.js';
import { asService, readCompose } from './compose.js';

function read(yaml: string, files = {}) {
  const root = scratch({ 'outside/Dockerfile': '', 'task/compose.yaml': yaml, 'task/Dockerfile': '', ...files });
  const taskFolder = join(root, 'task');
  symlinkSync('../outside', join(taskFolder, 'link'));
  const variables = { LOGS: '/logs', GIVEN: 'given' };
  return readCompose(join(taskFolder, 'compose.yaml'), { taskFolder, variables, logFolders: ['/logs'] });
}

test('reads services with the given variables, and none of the host', async () => {
  vi.stubEnv('OF_THE_HOST', 'secret');
  const services = await read(
    `services:
  main:
    build: { args: [OF_THE_HOST, GIVEN, A=b=c] }
    env_file: [vars.env, { path: none.env, required: false }]
    environment: { OF_THE_HOST: , B: "\${OF_THE_HOST:-default} $$GIVEN", C: 010 }
    cap_add: [cap_net_admin]
    volumes: ["\${LOGS}:/logs", named:/data, /anonymous, ./tests:/tests/:ro, ./absent:/absent]
    secrets: [key]
    mem_limit: 1.5g
    deploy: { resources: { limits: { cpus: "0.5" } } }
    user: nobody
  db:
    image: postgres
    command: serve -c 'a b'
    ports: ["5432:5432"]
    privileged: false
    healthcheck: { test: [CMD, ready, "it's"] }
  debugger: { image: tools, profiles: [debug] }
secrets: { key: { file: vars.env } }`,
    { 'task/vars.env': '# note\nC=1\nD=$C # note\n', 'task/tests/one': '' },
  );
  vi.unstubAllEnvs();
  const main = services.get('main');
  expect([...services.keys()]).toEqual(['main', 'db']);
  expect(main.build.args).toEqual({ GIVEN: 'given', A: 'b=c' });
  expect(main.env).toEqual({ B: 'default $GIVEN', C: '010', D: '1' });
  expect(main).toMatchObject({
    capabilities: ['NET_ADMIN'],
    binds: [
      { source: 'tests', target: '/tests' },
      { source: 'vars.env', target: '/run/secrets/key' },
    ],
    resources: { cpus: 0.5, memoryMb: 1536 },
    warnings: [expect.stringMatching(/:11:5: services.main.user: /)],
  });
  expect(asService(services.get('db'))).toEqual({
    image: 'postgres',
    env: {},
    command: ['serve', '-c', 'a b'],
    ready: `'ready' 'it'\\''s'`,
  });
  expect(() => asService(main)).toThrow(/:3:5: services.main.build: Pawl cannot build an extra service/);
});

test.for([
  ['privileged: true', 'privileged mode'],
  ['Privileged: "${UNSET:-yes}"', 'privileged mode'],
  ...['network_mode', 'pid', 'ipc', 'uts', 'userns_mode', 'cgroup'].map((key) => [`${key}: host`, 'a host namespace']),
  ['pid: "container:other"', "another container's namespace"],
  ['devices: [/dev/kvm]', 'devices'],
  ['cap_add: [NET_ADMIN, sys_admin]', 'SYS_ADMIN'],
  ['security_opt: [seccomp=unconfined]', 'confinement'],
  ['extends: { service: other }', 'settings from elsewhere'],
  ['volumes: ["/var/run/docker.sock:/s"]', 'the Docker socket'],
  ['volumes: ["/etc:/host"]', 'outside the task folder'],
  ['volumes: ["~/files:/host"]', 'outside the task folder'],
  ['volumes: ["${LOGS}/../etc:/host"]', 'outside the task folder'],
  ['volumes: ["${HOME}:/host"]', 'a host folder'],
  ['volumes: [{ type: bind, source: .., target: /host }]', 'outside the task folder'],
  ['volumes: ["./link:/host"]', 'a symbolic link'],
  ['env_file: link/Dockerfile', 'a symbolic link'],
  ['build: ../outside', 'outside the task folder'],
  ['build: { dockerfile: link/Dockerfile }', 'a symbolic link'],
  ['build: { network: host }', 'a host namespace'],
])('refuses %s by name and line', async ([line, name]) => {
  await expect(read(`services:\n  main:\n    ${line}\n`)).rejects.toThrow(new RegExp(`compose.yaml:3:\\d+: .*${name}`));
});

test.for([
  ['include: [other.yaml]', 'other compose files'],
  ['volumes: { data: { driver_opts: { device: /etc } } }', "the host's files"],
  ['secrets: { key: { file: ../outside/Dockerfile } }', 'outside the task folder'],
  ['secrets: { key: { environment: TOKEN } }', "a variable of the host's"],
])('refuses the top-level %s', async ([line, name]) => {
  await expect(read(`services: { main: { image: x } }\n${line}\n`)).rejects.toThrow(new RegExp(`:2:\\d+: .*${name}`));
});

test('a value of any shape is read, or is an InputError', async () => {
  const key = fc.constantFrom(
    'build',
    'command',
    'environment',
    'env_file',
    'volumes',
    'healthcheck',
    'deploy',
    'cpus',
  );
  const property = fc.asyncProperty(key, fc.jsonValue({ maxDepth: 2 }), async (key, value) => {
    const outcome = await read(dump({ services: { main: { [key]: value } } })).catch((error) => error);
    expect(outcome).toSatisfy((outcome) => outcome instanceof Map || outcome instanceof InputError);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.for([
  ['$A-${A}$', 'a-a$'],
  ['${EMPTY-x}|${EMPTY:-x}|${NONE-${A}}', '|x|a'],
  ['${EMPTY+x}|${EMPTY:+x}|${A:?why}', 'x||a'],
])('interpolates %s', ([text, filled]) => {
  expect(interpolate(text, new Map(Object.entries({ A: 'a', EMPTY: '' })))).toBe(filled);
});

test.for(['${NONE:?}', '${A', '${}'])('does not interpolate %s', (text) => {
  expect(() => interpolate(text, new Map())).toThrow(SyntaxError);
});

test('escaping is undone', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a ${}:-\'"\\\n') });
  const property = fc.property(text, fc.array(text), (value, words) => {
    expect(interpolate(value.split('$').join('$$'), new Map())).toBe(value);
    expect(splitWords(joinWords(words))).toEqual(words);
  });
  fc.assert(property, { seed: 1 });
});

test('reads env files and sizes', () => {
  expect([...parseEnvFile(`export A='$x'\nB="1\\n\\$A"\nC=\n`, new Map()).values()]).toEqual(['$x', '1\n$A', '']);
  expect(['512M', '2GB', '1048576', '1k'].map(parseMegabytes)).toEqual([512, 2048, 1, 1]);
});
