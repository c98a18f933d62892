import { createServer, type Http2Stream } from 'node:http2';
import { Duplex } from 'node:stream';
import type Docker from 'dockerode';
import type { OnConnection } from '../relay/listener.js';
import { RELAY_TO_STANDARD_STREAMS } from '../relay/programs.js';
import { NODE_PATH } from './node-runtime.js';
import { execute, Tail } from './streams.js';

/**
 * Carries one command's connections to the gateway over an exec's standard streams, since Docker Desktop cannot mount a
 * socket. They travel as HTTP/2 streams, which gives each its own back-pressure.
 */
export class Relay {
  private wanted = true;
  private starting = Promise.resolve();

  constructor(
    private readonly container: Docker.Container,
    private readonly onConnection: OnConnection,
  ) {}

  /** Settles once it listens. If the command kills it, it starts again. */
  start(): Promise<void> {
    return (this.starting = this.launch());
  }

  /** After this, the sweep that kills it is final. */
  async release(): Promise<void> {
    this.wanted = false;
    await this.starting.catch(() => undefined);
  }

  private async launch(): Promise<void> {
    const errors = new Tail();
    const wire: Duplex = new Duplex({ read: () => undefined, write: (chunk, _, done) => socket.write(chunk, done) });
    const { socket, closed } = await execute(
      this.container,
      { Cmd: [NODE_PATH, '-e', RELAY_TO_STANDARD_STREAMS], Env: ['NODE_OPTIONS='], WorkingDir: '/', AttachStdin: true },
      { onStdout: (chunk) => wire.push(chunk), onStderr: errors.write },
    );
    const server = createServer({ maxSessionMemory: 256 }).on('stream', (stream) => {
      stream.respond();
      this.onConnection(connectionOver(stream));
    });
    const listening = new Promise<boolean>((resolve) => {
      server.once('session', (session) => session.once('remoteSettings', () => resolve(true)));
      void closed.then(() => resolve(false));
    });
    server.emit(
      'connection',
      wire.on('error', () => socket.destroy()).once('close', () => socket.destroy()),
    );
    void closed.then(() => wire.destroy());
    if (!(await listening)) throw new Error(`the relay to the gateway did not start${errors.quoted()}`);
    void closed.then(() => (this.wanted ? this.start() : undefined)).catch(() => undefined);
  }
}

/**
 * The stream itself will not do. Node garbles a batch of writes to it that ends with an empty one, as an HTTP response
 * does, and leaves one that was cut off open until all of it has been read.
 */
function connectionOver(stream: Http2Stream): Duplex {
  const connection = new Duplex({
    read: () => stream.resume(),
    write: (chunk: Buffer, _, done) => (chunk.length > 0 ? stream.write(chunk, done) : done()),
    final: (done) => stream.end(done),
  });
  const cutOff = (): void => void connection.destroy();
  stream
    .on('data', (chunk) => connection.destroyed || connection.push(chunk) || stream.pause())
    .once('end', () => connection.push(null));
  stream.on('error', cutOff).once('aborted', cutOff);
  return connection.on('error', cutOff).once('close', () => stream.resume().close());
}
