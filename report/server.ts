import { once } from 'node:events';
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { sha256 } from '../store/blobs.js';
import { sizeOfShownFile } from './data/context.js';
import { runNamed } from './data/keys.js';
import type { Reporter } from './data/reporter.js';
import { html } from './html.js';

const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
  'cross-origin-resource-policy': 'same-origin',
};

/** Serves the page on loopback. `current` is asked at each request, since runs come and go. */
export async function serve(current: () => Promise<Reporter>, port: number): Promise<{ server: Server; url: string }> {
  const server = createServer((request, response) => {
    answer(request, response, current).catch((error: Error) => {
      if (response.headersSent) response.destroy();
      else send(response, 500, error.message);
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  current: () => Promise<Reporter>,
): Promise<void> {
  // Another site can point a name of its own at this address. The port is free, since a tunnel may change it.
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(request.headers.host ?? ''))
    return send(response, 403, 'Open it as 127.0.0.1 or localhost.');
  if (request.method !== 'GET') return send(response, 405, 'It only reads.');
  const { pathname, searchParams } = new URL(request.url!, 'http://localhost');
  const [part = '', run, trial, path = ''] = ['part', 'run', 'trial', 'path'].map(
    (name) => searchParams.get(name) ?? undefined,
  );
  if (pathname === '/')
    return pipeline(html(null), response.writeHead(200, { ...HEADERS, 'content-type': 'text/html; charset=utf-8' }));

  const reporter = await current();
  if (pathname === '/version') return send(response, 200, versionOf(reporter));
  const data = pathname === '/data' ? await reporter.part(part, { run, trial }) : undefined;
  if (data !== undefined) return send(response, 200, JSON.stringify(data), 'application/json');
  const folder = runNamed(reporter.runs, run)?.run;
  if (pathname !== '/file' || !folder || sizeOfShownFile(folder, path) === null)
    return send(response, 404, 'There is no such thing here.');
  const file = await open(join(folder.path, path), constants.O_RDONLY | constants.O_NOFOLLOW);
  await pipeline(
    file.createReadStream(),
    response.writeHead(200, { ...HEADERS, 'content-type': 'text/plain; charset=utf-8' }),
  );
}

function versionOf({ runs }: Reporter): string {
  return sha256(JSON.stringify(runs.map(({ name, activity, version }) => [name, activity, version])));
}

function send(response: ServerResponse, status: number, body: string, type = 'text/plain'): void {
  response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body);
}
