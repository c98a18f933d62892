import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { orderOf } from '../../e2e/open-sandbox.js';
import { scratch } from '../../e2e/scratch.js';
import { Backend } from './backend.js';
import { connect } from './engine.js';
import { nodeFromImage } from './node-runtime.js';

beforeEach(() => {
  for (const name of ['HOME', 'DOCKER_CONFIG', 'PAWL_CACHE']) vi.stubEnv(name, scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
});

/**
 * An engine on an ARM host, with one image that the registry has for arm64 and amd64. The containerd store keeps every
 * variant under one id, and the classic store keeps the last that was pulled. It refuses to make a container.
 */
async function scriptedEngine({ store, readsPlatform, held }) {
  const [pulls, containers] = [[], []];
  const id = () => (store === 'containerd' ? 'sha256:index' : `sha256:${held[0]}`);
  const inspect = (name, query) => {
    const wanted = readsPlatform && query.has('platform') ? JSON.parse(query.get('platform')).architecture : null;
    const Architecture = wanted ?? held.find((arch) => arch === 'arm64') ?? held[0];
    if (!['app', id()].includes(name) || !held.includes(Architecture)) return [404, { message: 'No such image' }];
    const Id = wanted ? `sha256:${wanted}` : id();
    return [200, { Id, Os: 'linux', Architecture, Config: { WorkingDir: `/${Architecture}` } }];
  };
  const pull = (platform) => {
    const arch = platform.split('/')[1];
    pulls.push(platform);
    if (['arm64', 'amd64'].includes(arch)) held = store === 'containerd' ? [...held, arch] : [arch];
    return [200, { status: 'Done' }];
  };
  const answer = ({ pathname, searchParams: query }) => {
    if (pathname === '/version') return [200, { Os: 'linux' }];
    if (pathname === '/images/create') return pull(query.get('platform'));
    if (pathname !== '/containers/create') return inspect(pathname.split('/')[2], query);
    containers.push([query.get('Image'), query.get('platform')]);
    return [400, { message: 'scripted' }];
  };
  const server = createServer((request, response) => {
    const [status, body] = answer(new URL(request.url, 'http://engine'));
    response.writeHead(status).end(JSON.stringify(body));
  });
  const socket = join(scratch(), 'engine.sock');
  await once(server.listen(socket), 'listening');
  onTestFinished(() => void server.close());
  const engine = await connect([{ address: `unix://${socket}` }]);
  return { engine, backend: new Backend(engine), pulls, containers };
}

test.for([
  { store: 'containerd', readsPlatform: true, held: ['arm64'], pulls: 1, id: 'sha256:index' },
  { store: 'containerd', readsPlatform: true, held: ['arm64', 'amd64'], pulls: 0, id: 'sha256:index' },
  { store: 'containerd', readsPlatform: true, held: [], pulls: 1, id: 'sha256:index' },
  { store: 'containerd', readsPlatform: false, held: [], pulls: 1, id: 'sha256:index' },
  { store: 'classic', readsPlatform: true, held: ['arm64'], pulls: 1, id: 'sha256:amd64' },
  { store: 'classic', readsPlatform: false, held: ['arm64'], pulls: 1, id: 'sha256:amd64' },
])('a task and its Node.js get the platform that it asks for, not the host’s: %j', async (script) => {
  const { engine, backend, pulls, containers } = await scriptedEngine(script);
  const environment = await backend.prepare(orderOf({ image: 'app', platform: 'linux/amd64' }));
  expect(environment).toEqual({ image: script.id, platform: { os: 'linux', arch: 'x64' }, workdir: '/amd64' });

  const spec = { label: 'test', folder: scratch(), network: false, mounts: [], hide: [], environment };
  await expect(backend.open(spec)).rejects.toThrow('scripted');
  await expect(nodeFromImage(engine, 'app', 'linux/amd64')).rejects.toThrow('scripted');
  expect(containers).toEqual(Array(2).fill([script.id, 'linux/amd64']));
  expect(pulls).toHaveLength(script.pulls);
});

test.for([
  { readsPlatform: true, platform: 'linux/s390x', message: 'the image app does not exist for linux/s390x' },
  { readsPlatform: false, platform: 'linux/amd64', message: 'update Docker to 28.1' },
])('the host’s variant never stands in for $platform', async ({ readsPlatform, platform, message }) => {
  const { backend } = await scriptedEngine({ store: 'containerd', readsPlatform, held: ['arm64'] });
  await expect(backend.prepare(orderOf({ image: 'app', platform }))).rejects.toThrow(message);
});
