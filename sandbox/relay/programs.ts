import { RELAY_PORT } from './listener.js';

/** Programs for `node -e`, which listen at the gateway's address inside a sandbox and pass each connection out of it. */

/** `dial` and `listening` are JavaScript. The title keeps an agent's `pkill node` from hitting the relay. */
function relay({ dial, listening }: { dial: string; listening: string }): string {
  return `
    process.title = 'pawl-relay';
    const net = require('node:net');
    net.createServer({ allowHalfOpen: true, noDelay: true }, (inner) => {
      const outer = ${dial};
      inner.on('error', () => {}).on('close', () => outer.destroy()).pipe(outer);
      outer.on('error', () => inner.destroy()).on('close', () => inner.destroySoon()).pipe(inner);
    }).listen(${RELAY_PORT}, '127.0.0.1', () => ${listening});`;
}

/** Prints a line once it listens. */
export function relayToSocket(path: string): string {
  return relay({
    dial: `net.connect({ path: ${JSON.stringify(path)}, allowHalfOpen: true })`,
    listening: `require('node:fs').writeSync(1, 'listening\\n')`,
  });
}

/** Speaks HTTP/2, one stream for each connection, and begins once it listens. */
export const RELAY_TO_STANDARD_STREAMS = relay({
  dial: `session.request({ ':method': 'POST' })`,
  listening: `{
    const wire = require('node:stream').Duplex.from({ readable: process.stdin, writable: process.stdout });
    globalThis.session = require('node:http2')
      .connect('http://gateway', { createConnection: () => wire, maxSessionMemory: 256 })
      .on('close', () => process.exit());
  }`,
});
