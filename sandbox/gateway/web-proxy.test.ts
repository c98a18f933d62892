import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { ProxyAgent } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { allowedBy, invalidAllowHost, isLocalAddress, parseAuthority } from './allow-list.js';
import { json, listen, rig, SAMPLES, upstream } from '../../e2e/gateway-rig.js';

/** Every name resolves to loopback, where the site is. */
async function proxied(patterns: (port: number) => string[]) {
  const site = await upstream(json(200, 'hello'));
  const gateway = await rig([json(200, SAMPLES.chat.whole)], { allowHosts: patterns(site.port) });
  const tunnel = async (path) => {
    const [response, socket] = await once(
      request({ createConnection: gateway.connect, method: 'CONNECT', path }).end(),
      'connect',
    );
    return { response, socket };
  };
  return { ...gateway, site, tunnel, authority: `www.site.invalid:${site.port}` };
}

test('forwards to an allowed host, under its own name', async () => {
  const { send, site, authority } = await proxied((port) => [`www.site.invalid:${port}`]);
  expect(await send(`http://${authority}/a?b`, { c: 1 }, { host: 'other.invalid' })).toMatchObject({ text: '"hello"' });
  expect(site.requests).toMatchObject([{ url: '/a?b', body: { c: 1 }, headers: { host: authority } }]);
});

test('tunnels to an allowed host, until the gateway closes', async () => {
  const { send, tunnel, authority, gateway } = await proxied((port) => [`www.site.invalid:${port}`]);
  const [used, idle] = [await tunnel(authority), await tunnel(authority)];
  expect((await send('/', undefined, {}, () => used.socket)).text).toBe('"hello"');
  await gateway.close();
  await expect.poll(() => idle.socket.destroyed).toBe(true);
});

test.each([
  ['nothing is allowed', () => []],
  ['another host is', (port) => [`site.invalid:${port}`]],
  ['another port is', () => ['www.site.invalid']],
  ['a wildcard leads to loopback', (port) => [`*.site.invalid:${port}`]],
])('refuses where %s', async (_name, patterns) => {
  const { send, tunnel, site, authority } = await proxied(patterns);
  const hint = expect.stringContaining('--allow-host');
  expect(await send(`http://${authority}/`)).toMatchObject({ status: 403, text: hint });
  expect((await tunnel(authority)).response).toMatchObject({ statusCode: 403, statusMessage: hint });
  expect(site.requests).toEqual([]);
});

test('says so when an allowed host has no address', async () => {
  const { send } = await rig([], { allowHosts: ['site.invalid'], resolve: () => Promise.reject(new Error()) });
  expect((await send('http://site.invalid/')).status).toBe(502);
});

test('serves a client that asks the proxy for the gateway itself', async () => {
  const { send, tunnel, env, calls } = await proxied(() => ['site.invalid']);
  const { socket } = await tunnel(new URL(env.OPENAI_BASE_URL).host);
  await send(SAMPLES.chat.path, { model: 'm' }, {}, () => socket);
  await send(`${env.OPENAI_BASE_URL}/chat/completions`, { model: 'm' });
  expect(calls).toHaveLength(2);
});

test("serves undici's ProxyAgent over sockets, which tunnels everything", async () => {
  const { gateway, calls, authority } = await proxied((port) => [`www.site.invalid:${port}`]);
  const env = gateway.env(`http://127.0.0.1:${await listen(createServer((socket) => gateway.accept(socket)))}`);
  const client = new ProxyAgent(env.HTTP_PROXY);
  onTestFinished(() => client.destroy());
  const post = async (origin) => {
    const headers = { 'api-key': env.OPENAI_API_KEY };
    return (await client.request({ origin, path: SAMPLES.chat.path, method: 'POST', headers, body: '{}' })).body.json();
  };
  expect(await post(`http://${authority}`)).toBe('hello');
  expect(await post(env.HTTP_PROXY)).toEqual(SAMPLES.chat.whole);
  expect(calls).toHaveLength(1);
});

test('offers itself as a proxy only when a host is allowed', async () => {
  expect(Object.keys((await rig([])).env).join()).not.toMatch(/proxy/i);
  const { env } = await proxied(() => ['site.invalid']);
  expect(env).toMatchObject({ HTTPS_PROXY: env.ANTHROPIC_BASE_URL, no_proxy: expect.stringContaining('127.0.0.1') });
});

test.each([
  ['PyPI.example.:443', 'name'],
  ['pypi.example:80', 'name'],
  ['pypi.example:22', null],
  ['a.pypi.example:443', null],
  ['a.b.npm.example:443', 'wildcard'],
  ['npm.example:443', null],
  ['notnpm.example:443', null],
  ['[::1]:8080', 'name'],
])('%s is allowed by %s', (authority, rule) => {
  expect(allowedBy(['pypi.example', '*.npm.example', '[::1]:8080'], parseAuthority(authority))).toBe(rule);
});

test('names a pattern that can match nothing', () => {
  const bad = ['', '*', 'https://a.example', 'a.example/b', 'a.*.example', 'a.example:0', 'a.example:70000', '*.0.0.1'];
  expect(bad.filter((pattern) => !invalidAllowHost(pattern))).toEqual([]);
  expect(invalidAllowHost('*.a.example:8443')).toBeNull();
});

test('knows local addresses in every spelling', () => {
  const local = ['127.0.0.2', '0.0.0.0', '169.254.1.1', '::', '::1', '::ffff:127.0.0.1', '::ffff:7f00:1', 'fe80::1'];
  expect([...local, '203.0.113.7', '2001:db8::1'].filter(isLocalAddress)).toEqual(local);
});
