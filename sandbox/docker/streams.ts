import type { Duplex } from 'node:stream';
import type Docker from 'dockerode';

const HEADER_BYTES = 8;
const STDERR = 2;

export type Sink = (chunk: Buffer) => void;

/** The standard streams of a container's first process, or of an exec. */
export interface Attachment {
  /** What is written to it is standard input. */
  socket: Duplex;
  /** Settles, and never rejects, when the engine has hung up. */
  closed: Promise<void>;
}

interface Sinks {
  onStdout: Sink;
  onStderr: Sink;
}

export async function attach(container: Docker.Container, sinks: Sinks): Promise<Attachment> {
  // `container.attach` sends its options as a body too, which the engine would take for input.
  const request = {
    method: 'POST',
    path: `/containers/${container.id}/attach?`,
    options: { stream: true, stdin: true, stdout: true, stderr: true },
    file: Buffer.alloc(0),
    hijack: true,
    statusCodes: {},
  };
  const socket = await new Promise<Duplex>((resolve, reject) => {
    (container.modem as Docker['modem']).dial(request, (error, stream) =>
      error ? reject(error) : resolve(stream as Duplex),
    );
  });
  return demultiplex(socket, sinks);
}

export async function execute(
  container: Docker.Container,
  options: Docker.ExecCreateOptions,
  sinks: Sinks,
): Promise<Attachment & { exec: Docker.Exec }> {
  const exec = await container.exec({ AttachStdout: true, AttachStderr: true, ...options });
  return { exec, ...demultiplex(await exec.start({ hijack: true, stdin: true }), sinks) };
}

/** The engine sends both streams over one connection, in frames. */
function demultiplex(socket: Duplex, { onStdout, onStderr }: Sinks): Attachment {
  let pending: Buffer = Buffer.alloc(0);
  socket.on('data', (chunk: Buffer) => {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + pending.readUInt32BE(4);
      if (pending.length < end) break;
      (pending[0] === STDERR ? onStderr : onStdout)(pending.subarray(HEADER_BYTES, end));
      pending = pending.subarray(end);
    }
  });
  socket.on('error', () => socket.destroy()).once('end', () => socket.destroy());
  return { socket, closed: new Promise((resolve) => socket.once('close', () => resolve())) };
}

/** The last lines of some output, to explain a failure with. */
export class Tail {
  private text = '';

  readonly write = (chunk: Buffer | string): void => {
    this.text = (this.text + chunk.toString()).slice(-4000);
  };

  /** Each on a new line, indented. */
  quoted(): string {
    const lines = this.text.split(/[\r\n]+/).filter((line) => line.trim());
    return lines
      .slice(-15)
      .map((line) => `\n  ${line}`)
      .join('');
  }
}
