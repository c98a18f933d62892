import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { needs } from '../../e2e/needs.js';
import { orderOf } from '../../e2e/open-sandbox.js';
import { scratch, writeFiles } from '../../e2e/scratch.js';
import { credentialsFor } from './credentials.js';
import { candidates } from './discovery.js';
import { connect } from './engine.js';
import { docker } from './index.js';

const answering = (Version) => (_, response) => response.end(JSON.stringify({ Os: 'linux', Version }));
const contextId = (name) => createHash('sha256').update(name).digest('hex');
const contextAt = (name, Host) => ({
  [`.docker/contexts/meta/${contextId(name)}/meta.json`]: JSON.stringify({ Endpoints: { docker: { Host } } }),
});

async function serve(server, path?) {
  if (path) mkdirSync(dirname(path), { recursive: true });
  await once(server.listen(path ?? { port: 0, host: '127.0.0.1' }), 'listening');
  onTestFinished(() => void server.close());
  return path ? `unix://${path}` : `tcp://127.0.0.1:${server.address().port}`;
}

/** `root` stands for both the home folder and the machine's root, so that no real socket is ever tried. */
async function found(root, env = {}) {
  const engine = await connect(candidates({ HOME: root, ...env }, root));
  return (await engine.version()).Version;
}

function stubEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test('prefers DOCKER_HOST, then DOCKER_CONTEXT, then the current context', async () => {
  const root = scratch({ '.docker/config.json': '{ "currentContext": "current" }' });
  const at = (name) => serve(createServer(answering(name)), join(root, name));
  writeFiles(root, { ...contextAt('current', await at('current')), ...contextAt('named', await at('named')) });
  expect(await found(root)).toBe('current');
  expect(await found(root, { DOCKER_CONTEXT: 'named' })).toBe('named');
  expect(await found(root, { DOCKER_CONTEXT: 'named', DOCKER_HOST: await serve(createServer(answering('tcp'))) })).toBe(
    'tcp',
  );
  await expect(found(root, { DOCKER_CONTEXT: 'typo' })).rejects.toThrow('there is no Docker context "typo"');
});

test.for(['.docker/run/docker.sock', '.docker/desktop/docker.sock', 'xdg/docker.sock', 'xdg/podman/podman.sock'])(
  'finds %s behind a dead system socket',
  async (path) => {
    const root = scratch({ 'var/run/docker.sock': '' });
    await serve(createServer(answering(path)), join(root, path));
    expect(await found(root, { XDG_RUNTIME_DIR: join(root, 'xdg') })).toBe(path);
  },
);

test('speaks TLS with a client certificate, and verifies the engine', async (context) => {
  needs(context, 'openssl');
  const root = scratch();
  const request =
    'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=engine -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', request.split(' '), { cwd: root, stdio: 'ignore' });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(root, name)));
  const DOCKER_HOST = await serve(createTlsServer({ key, cert, ca: cert, requestCert: true }, answering('tls')));
  const env = { DOCKER_HOST, DOCKER_TLS_VERIFY: '1', DOCKER_CERT_PATH: root };
  await expect(found(root, env)).rejects.toThrow('SELF_SIGNED');
  writeFiles(root, { 'ca.pem': cert });
  expect(await found(root, env)).toBe('tls');
});

test('goes through the ssh program', async () => {
  const root = scratch();
  const pipe = `const s = require('net').connect('${root}/socket'); process.stdin.pipe(s).pipe(process.stdout)`;
  writeFiles(root, { ssh: `#!/bin/sh\necho "$@" > ${root}/arguments\nexec ${process.execPath} -e "${pipe}"` });
  chmodSync(join(root, 'ssh'), 0o755);
  await serve(createServer(answering('ssh')), join(root, 'socket'));
  stubEnv({ PATH: root });
  expect(await found(root, { DOCKER_HOST: 'ssh://me@localhost:2222' })).toBe('ssh');
  expect(readFileSync(join(root, 'arguments'), 'utf8')).toContain(
    '-l me -p 2222 -- localhost docker system dial-stdio',
  );
});

test('says what to do when there is no engine', async () => {
  const root = scratch();
  await expect(found(root)).rejects.toThrow('no Docker engine was found: start Docker or Podman, or set DOCKER_HOST');
  stubEnv({ DOCKER_HOST: `unix://${root}/none` });
  expect(await docker.probe()).toBe(
    `no Docker engine answers at unix://${root}/none (ENOENT): start it, or set DOCKER_HOST`,
  );
});

test("pulls once for all who ask, for the platform and with the registry's login", async () => {
  const auths = { 'localhost:5000': { auth: btoa('me:se:cret') } };
  const root = scratch({ 'config.json': JSON.stringify({ auths }) });
  const pulls = [];
  const engine = createServer((request, response) => {
    if (request.url === '/version') return answering('')(request, response);
    if (request.method === 'GET')
      return response
        .writeHead(pulls.length ? 200 : 404)
        .end('{"Id":"id","Os":"linux","Architecture":"arm64","Config":{}}');
    const login = JSON.parse(Buffer.from(request.headers['x-registry-auth'], 'base64url'));
    response.write('{"id":"a","status":"Downloading","progressDetail":{"current":1}}\n'.repeat(100));
    setTimeout(() => response.end(() => pulls.push({ url: request.url, ...login })), 200);
  });
  stubEnv({ DOCKER_HOST: await serve(engine, join(root, 'socket')), DOCKER_CONFIG: root });
  const progress = [];
  const order = orderOf({
    image: 'localhost:5000/app',
    platform: 'linux/arm64',
    onProgress: (text) => progress.push(text),
  });
  const environment = { image: 'id', platform: { os: 'linux', arch: 'arm64' } };
  expect(await Promise.all([docker.prepare(order), docker.prepare(order)])).toEqual([environment, environment]);
  expect(pulls).toMatchObject([
    { url: expect.stringContaining('platform=linux%2Farm64'), username: 'me', password: 'se:cret' },
  ]);
  expect(progress[0]).toBe('pulling localhost:5000/app');
  expect(progress.length).toBeLessThan(10);
});

test('asks a credential helper, and does without one that fails', async () => {
  const root = scratch({
    'config.json': '{ "credsStore": "absent", "credHelpers": { "localhost:5000": "test" } }',
    'docker-credential-test': `#!/bin/sh\nread -r host; echo '{"Username":"<token>","Secret":"for '$host'"}'`,
  });
  chmodSync(join(root, 'docker-credential-test'), 0o755);
  const env = { DOCKER_CONFIG: root, PATH: root };
  expect(await credentialsFor('localhost:5000/app', env)).toMatchObject({ identitytoken: 'for localhost:5000' });
  expect(await credentialsFor('app:1', env)).toBeUndefined();
});
