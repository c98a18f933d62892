import { spawn } from 'node:child_process';

interface Message {
  id?: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

const METHOD_NOT_FOUND = -32601;

/** A JSON-RPC client of `codex app-server`. It runs in the sandbox, so it imports nothing but Node's own modules. */
export class AppServer {
  /** The exit code, which is `null` after a signal. */
  readonly exited: Promise<number | null>;
  private readonly input: NodeJS.WritableStream;
  private readonly waiting = new Map<Message['id'], (reply: Message) => void>();
  private lastId = 0;

  constructor(
    [binary, ...words]: string[],
    private readonly onNotification: (method: string, params: unknown) => void,
  ) {
    const child = spawn(binary!, words, { stdio: ['pipe', 'pipe', 'inherit'] });
    // A broken pipe means that it has gone, which `exited` tells.
    this.input = child.stdin.on('error', () => undefined);
    this.exited = new Promise((resolve) => child.on('exit', resolve));
    // Not `readline`, which in some releases also ends a line at U+2028, a character that JSON leaves unescaped.
    let unfinished = '';
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = chunk.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      for (const line of lines) if (line.startsWith('{')) this.receive(JSON.parse(line) as Message);
    });
  }

  async call<Result>(method: string, params: object): Promise<Result> {
    const id = ++this.lastId;
    const { result, error } = await new Promise<Message>((resolve) => {
      this.waiting.set(id, resolve);
      this.send({ id, method, params });
    });
    if (error) throw new Error(`${method}: ${error.message}`);
    return result as Result;
  }

  notify(method: string): void {
    this.send({ method });
  }

  /** Waits, so that the thread is whole on disk for the next round. */
  async close(): Promise<void> {
    this.input.end();
    await this.exited;
  }

  private receive(message: Message): void {
    const { id, method, params } = message;
    if (method === undefined) {
      this.waiting.get(id)?.(message);
      this.waiting.delete(id);
    } else if (id === undefined) {
      this.onNotification(method, params);
    } else {
      // A question for the user, left unanswered, would hold the turn for ever.
      this.send({ id, error: { code: METHOD_NOT_FOUND, message: 'Nobody is here to answer. Decide for yourself.' } });
    }
  }

  private send(message: object): void {
    this.input.write(`${JSON.stringify(message)}\n`);
  }
}
