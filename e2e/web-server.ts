import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** Starts a server on loopback that answers `hello`. It gives a shell command that exits 0 if it reaches that through `http_proxy`. */
export async function startHelloServer() {
  const server = createServer((_, response) => response.end('hello')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  const request = `require("http").get(process.env.http_proxy, { path: "http://${host}/" }, (answer) => process.exit(answer.statusCode === 200 ? 0 : 1))`;
  return { host, throughProxy: `node -e '${request}'` };
}
