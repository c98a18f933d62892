import { randomUUID } from 'node:crypto';
import type Docker from 'dockerode';
import { afterAwake } from '../awake.js';
import { attach, Tail, type Attachment } from './streams.js';

/** The keeper answers at once, unless a command has stopped the process that takes its orders. */
const PATIENCE_MS = 30_000;
const LONGEST_LINE = 200;

interface Expectation {
  prefixes: string[];
  meet: (line: string) => void;
  fail: (error: Error) => void;
}

/** Talks to a sandbox's first process, which runs `KEEPER_SCRIPT`. */
export class Keeper {
  private readonly expectations = new Set<Expectation>();
  private readonly errors = new Tail();
  private attachment: Attachment | undefined;
  private unfinishedLine = '';
  private gone: Error | undefined;

  constructor(private readonly container: Docker.Container) {}

  async start(): Promise<void> {
    this.attachment = await attach(this.container, { onStdout: this.hear, onStderr: this.errors.write });
    void this.attachment.closed.then(() => {
      this.gone = new Error(`the sandbox's container, or the Docker engine, has stopped${this.errors.quoted()}`);
      for (const { fail } of this.expectations) fail(this.gone);
    });
    await Promise.all([this.expect(['swept']), this.container.start()]);
  }

  /** The next line that has one of these, from there on. It rejects if the container ends first, and gives up on `signal`. */
  expect(prefixes: string[], signal?: AbortSignal): Promise<string> {
    const line = new Promise<string>((meet, fail) => {
      if (this.gone) return fail(this.gone);
      const expectation = { prefixes, meet, fail };
      this.expectations.add(expectation);
      signal?.addEventListener('abort', () => this.expectations.delete(expectation));
    });
    // The container may end before the caller has come to wait for the line.
    line.catch(() => undefined);
    return line;
  }

  /** Kills every other process, and hands the places back. A signal gets through whatever a command has done. */
  async sweep(): Promise<void> {
    if (this.gone) throw this.gone;
    await Promise.all([this.expect(['swept']), this.container.kill({ signal: 'SIGUSR1' })]);
  }

  /** Stops every process with a signal. Docker's own pause would also freeze the keeper, which has files to hand back. */
  async pause(): Promise<void> {
    const id = randomUUID();
    const done = new AbortController();
    // With every process dead, nothing moves either.
    const orEmpty = (word: string): Promise<string> => this.expect([`${word} ${id}`, 'swept', 'emptied'], done.signal);
    const [stopped, paused] = [orEmpty('stopped'), orEmpty('paused')];
    const cancel = afterAwake(PATIENCE_MS, () => void this.sweep().catch(() => undefined));
    try {
      this.order(`pause ${id}`);
      await stopped.finally(cancel);
      await paused;
    } finally {
      done.abort();
    }
  }

  resume(): void {
    this.order('resume');
  }

  hangUp(): void {
    this.attachment?.socket.destroy();
  }

  private order(line: string): void {
    this.attachment?.socket.write(`${line}\n`);
  }

  private readonly hear = (chunk: Buffer): void => {
    const lines = (this.unfinishedLine + chunk.toString()).split('\n');
    this.unfinishedLine = lines.pop()!.slice(-LONGEST_LINE);
    for (const line of lines) {
      for (const expectation of this.expectations) {
        // A command that logs to the first process's output may have left a line open.
        const start = Math.max(...expectation.prefixes.map((prefix) => line.lastIndexOf(prefix)));
        if (start < 0) continue;
        this.expectations.delete(expectation);
        expectation.meet(line.slice(start));
      }
    }
  };
}
